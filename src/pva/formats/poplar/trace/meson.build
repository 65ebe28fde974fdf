pva_sources += files(
  'blocks.c',
  'cache.c',
  'check.c',
  'compilation.c',
  'inferred-runs.c',
  'runs.c',
  'trace.c',
)
