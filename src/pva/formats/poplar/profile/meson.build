pva_sources += files(
  'blob.c',
  'db.c',
  'figures.c',
  'file-vfs.c',
  'ids.c',
  'liveness.c',
  'memory.c',
  'overview.c',
  'programs.c',
  'tensors.c',
  'variables.c',
)
