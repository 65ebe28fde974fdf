pva_sources += files(
  'categories.c',
  'figures.c',
  'liveness.c',
  'memory.c',
  'overview.c',
  'programs.c',
  'report.c',
  'target.c',
  'tensors.c',
  'variables.c',
)
subdir('trace')
subdir('debug')
subdir('graph')
