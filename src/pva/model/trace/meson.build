pva_sources += files(
  'compilation.c',
  'measured.c',
  'runs.c',
  'tile-cycles.c',
  'trace.c',
  'walker.c',
)
