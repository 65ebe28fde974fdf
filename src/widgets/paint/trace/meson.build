paint_sources += files(
  'bsp-painter.c',
  'shares-painter.c',
  'time-axis.c',
  'timeline-counter.c',
  'timeline-flows.c',
  'timeline-hit.c',
  'timeline-tree.c',
  'timeline.c',
  'totals-painter.c',
)
