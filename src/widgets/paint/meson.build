paint_sources = files(
  'axes.c',
  'canvas.c',
  'figure.c',
  'painter.c',
  'pixels.c',
  'printable.c',
  'roofline-painter.c',
  'scatter-painter.c',
  'series-painter.c',
  'split-painter.c',
  'sweep-painter.c',
  'theme.c',
  'tooltip.c',
)

subdir('graph')
subdir('insights')
subdir('memory')
subdir('table')
subdir('trace')

paint_deps = [pva_dep, dependency('pangocairo', include_type: 'system')]
paint_lib = static_library('paint', paint_sources, dependencies: paint_deps)
paint_dep = declare_dependency(link_with: paint_lib, dependencies: paint_deps)
