pva_sources += files(
  'prefetch/prefetch.c',
  'bookmark.c',
  'links.c',
  'query.c',
)
subdir('summary')
subdir('trace')
subdir('insights')
subdir('pipeline')
subdir('plan')
subdir('memory')
subdir('program')
subdir('operations')
subdir('graph')
subdir('source')
subdir('verify')
