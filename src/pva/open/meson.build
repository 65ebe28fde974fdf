pva_sources += files(
  'complete.c',
  'download.c',
  'formats.c',
  'location.c',
  'open.c',
  'rerun.c', 'unread.c',
)
