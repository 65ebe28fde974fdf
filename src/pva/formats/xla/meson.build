pva_sources += files(
  'catalog.c',
  'debug.c',
  'dump.c',
  'files.c',
  'format.c',
  'graph.c',
  'memory.c',
  'overview.c',
  'programs.c',
  'reader.c',
  'trace/lanes.c',
  'trace/operations.c',
  'trace/trace.c',
)
subdir('hlo')
