reports_sources = files(
  'ipu-order.c',
  'link-menu.c',
  'page-focus.c',
  'report-view.c',
  'restore.c',
  'session.c',
)

foreach page : ['summary', 'insights', 'memory', 'tile-map', 'liveness', 'program', 'operations', 'graph', 'trace', 'source',
                'plan']
  subdir(page)
endforeach

reports_lib = static_library('reports', reports_sources, dependencies: [pages_dep, adwaita_dep])
reports_dep = declare_dependency(link_with: reports_lib, dependencies: [widgets_dep, pages_dep])
