app_sources = files(
  'application.c',
  'help/help-window.c',
  'help/manual.c',
  'help/markdown.c',
  'help/shortcuts.c',
  'help/topic-view.c',
  'preferences/dialog.c',
  'preferences/apply.c',
  'reload/watch.c',
  'remote/prompt.c',
  'remote/transfer-bar.c',
  'display.c',
  'window/location-dialog.c',
  'window/location-entry.c',
  'start/recent.c',
  'start/start-page.c',
  'sweep/sweep-chart.c',
  'sweep/sweep-view.c',
  'window/actions.c',
  'window/export.c',
  'window/prefetcher.c',
  'window/notices.c',
  'window/opening.c',
  'window/run-chooser.c',
  'window/screenshot.c',
  'window/share.c',
  'window/sources.c',
  'window/status-bar.c',
  'window/window.c',
)
app_sources += gnome.compile_resources('app-resources', 'app.gresource.xml', c_name: 'ts_app')

app_deps = [synth_dep, dependency('md4c', include_type: 'system'), dependency('x11', required: false, include_type: 'system')]
app_lib = static_library('app', app_sources, help_sources, include_directories: help_include,
                         dependencies: [app_deps, pages_dep, adwaita_dep])
# Linked whole, because nothing refers to the resources by name.
app_dep = declare_dependency(link_whole: app_lib, dependencies: [app_deps, reports_dep])
app_exe = executable('tilescope', 'main.c', dependencies: app_dep, install: true)
