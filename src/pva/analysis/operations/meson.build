pva_sources += files(
  'details.c',
  'layers.c',
  'match.c',
  'operations.c',
  'rates.c',
  'roofline.c',
  'table.c',
  'trace-layers.c',
)
