pva_sources += files(
  'open.c',
  'place.c',
)
