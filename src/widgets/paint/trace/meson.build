paint_sources += files(
  'bsp-painter.c',
  'shares-painter.c',
  'time-axis.c',
  'timeline-hit.c',
  'timeline.c',
  'totals-painter.c',
)
