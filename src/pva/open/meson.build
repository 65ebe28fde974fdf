pva_sources += files(
  'complete.c',
  'open.c',
  'place.c',
  'rerun.c',
)
