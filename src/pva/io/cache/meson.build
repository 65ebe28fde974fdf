pva_sources += files(
  'cache.c',
  'index-file.c',
)
