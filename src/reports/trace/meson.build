reports_sources += files(
  'board.c',
  'bsp-chart.c',
  'by-name.c',
  'details.c',
  'page.c',
  'pane.c',
  'statistics.c',
  'tools.c',
)
