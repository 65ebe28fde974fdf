pva_sources += files(
  'imbalance.c',
  'scope.c',
  'stats.c',
  'stats-text.c',
  'sweep.c',
  'time-table.c',
  'verify.c',
)
