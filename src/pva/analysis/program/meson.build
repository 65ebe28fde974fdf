pva_sources += files(
  '../../base/align.c',
  '../../base/names.c',
  'costs.c',
  'details-facts.c',
  'details-plots.c',
  'details-tables.c',
  'selection.c',
)
