pva_sources += files(
  'alignment.c',
  'costs.c',
  'details-facts.c',
  'details-plots.c',
  'details-tables.c',
  'times.c',
  'outline.c',
  'selected-programs.c',
  'matched-table.c',
  'tree.c',
  'workload.c',
  'tree-search.c',
)
