pva_sources += files(
  'compilation.c',
  'measured.c',
  'tile-cycles.c',
  'trace.c',
  'walker.c',
)
