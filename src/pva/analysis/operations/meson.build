pva_sources += files(
  'layers.c',
  'match.c',
  'operations.c',
)
