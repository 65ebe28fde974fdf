pva_sources += files(
  'blocks.c',
  'cache.c',
  'check.c',
  'compilation.c',
  'trace.c',
)
