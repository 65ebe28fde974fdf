pva_sources += files(
  'catalog.c',
  'debug.c',
  'dump.c',
  'files.c',
  'format.c',
  'graph.c',
  'lanes.c',
  'memory.c',
  'overview.c',
  'programs.c',
  'reader.c',
  'trace/events.c',
  'trace/operations.c',
)
subdir('hlo')
