pva_sources += files(
  'details.c',
  'layers.c',
  'match.c',
  'operations.c',
  'summary.c',
)
