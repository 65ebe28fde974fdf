pva_sources += files(
  'arguments.c',
  'compilation.c',
  'measured.c',
  'records.c',
  'runs.c',
  'tile-cycles.c',
  'trace.c',
  'walker.c',
)
