paint_sources += files(
  'bsp-painter.c',
  'strip.c',
  'time-axis.c',
  'timeline-hit.c',
  'timeline.c',
  'totals-painter.c',
)
