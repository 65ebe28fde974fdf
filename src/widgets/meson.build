widgets_sources = files(
  'bindings.c',
  'file-dialogs.c',
  'column-box.c',
  'controls.c',
  'term-tooltips.c',
  'facts-view.c',
  'idle.c',
  'links.c',
  'messages.c',
  'pending.c',
  'settings.c',
  'stepper.c',
  'style.c',
  'view-state.c',
  'chart/chart-export.c',
  'chart/chart.c',
  'chart/legend.c',
  'chart/minimap.c',
  'chart/plot-view.c',
  'chart/viewport-input.c',
  'chart/viewport.c',
  'chart/zoom.c',
  'table/table-export.c',
  'table/table-header.c',
  'table/table-input.c',
  'table/table-list.c',
  'table/table-menus.c',
  'table/table-request.c',
  'table/table-row.c',
  'table/table-view.c',
)
widgets_sources += gnome.compile_resources('widgets-resources', 'widgets.gresource.xml', c_name: 'ts_widgets')

# Linked whole, here and above, because nothing refers to the resources by name.
widgets_lib = static_library('widgets', widgets_sources, dependencies: [paint_dep, adwaita_dep])
widgets_dep = declare_dependency(link_whole: widgets_lib, dependencies: [paint_dep, adwaita_dep])
