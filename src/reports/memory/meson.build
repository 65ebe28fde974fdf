reports_sources += files(
  'address-map.c',
  'compared-plot.c',
  'id-entry.c',
  'page.c',
  'variable-picker.c',
  'tabs.c',
  'tile-chooser.c',
)
