pva_sources += files(
  'query.c',
)
subdir('trace')
subdir('insights')
subdir('memory')
subdir('program')
subdir('operations')
subdir('graph')
