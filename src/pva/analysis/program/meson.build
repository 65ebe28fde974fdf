pva_sources += files(
  '../../base/align.c',
  '../../base/names.c',
  'alignment.c',
  'costs.c',
  'details-facts.c',
  'details-plots.c',
  'details-tables.c',
  'ledger.c',
  'outline.c',
  'selection.c',
)
