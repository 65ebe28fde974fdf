reports_sources += files(
  'absence.c',
  'address-map.c',
  'compared-plot.c',
  'id-entry.c',
  'page.c',
  'spread-picker.c',
  'tabs.c',
  'tile-chooser.c',
)
