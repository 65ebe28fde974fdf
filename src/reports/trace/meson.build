reports_sources += files(
  'pane-group.c',
  'bsp-chart.c',
  'by-name.c',
  'details.c',
  'page.c',
  'pane-folds.c',
  'pane-input.c',
  'pane-reveal.c',
  'pane.c',
  'statistics.c',
  'tools.c',
)
