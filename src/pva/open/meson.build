pva_sources += files(
  'complete.c',
  'download.c',
  'open.c',
  'rerun.c',
)
