paint_sources += files(
  'address-painter.c',
  'chip-layout.c',
  'tile-map-key.c',
  'tile-map-painter.c',
)
