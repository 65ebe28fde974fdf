reports_sources += files(
  'board.c',
  'bsp-chart.c',
  'by-name.c',
  'details.c',
  'page.c',
  'pane-input.c',
  'pane-reveal.c',
  'pane.c',
  'statistics.c',
  'tools.c',
)
