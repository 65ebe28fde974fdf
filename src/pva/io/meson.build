pva_sources += files(
  'archive.c',
  'capnp.c',
  'extract.c',
  'file.c',
  'folder.c',
  'json-file.c',
  'output.c',
  'path.c',
  'text-file.c',
)
subdir('cache')
subdir('remote')
