pva_sources += files(
  'alignment.c',
  'costs.c',
  'details-facts.c',
  'details-plots.c',
  'details-tables.c',
  'ledger.c',
  'outline.c',
  'selection.c',
  'sheet.c',
  'tree.c',
  'tree-search.c',
)
