pva_sources += files(
  'measured.c',
  'tile-cycles.c',
  'trace.c',
  'walker.c',
)
