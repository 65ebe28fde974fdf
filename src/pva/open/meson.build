pva_sources += files(
  'complete.c',
  'contents.c',
  'download.c',
  'formats.c',
  'location.c',
  'open.c',
  'rerun.c',
  'sweep.c',
  'unread.c',
)
