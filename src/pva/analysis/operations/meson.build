pva_sources += files(
  'details.c',
  'layers.c',
  'match.c',
  'operations.c',
  'table.c',
)
