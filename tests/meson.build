support_lib = static_library(
  'test-support',
  'support/support.c',
  c_args: [
    '-DSAMPLES_DIR="@0@"'.format(meson.project_source_root() / '..' / 'shared' / 'samples'),
    '-DCLI_PATH="@0@"'.format(meson.project_build_root() / 'src' / 'cli' / 'tilescope-cli'),
  ],
  dependencies: [pva_dep, synth_dep],
)
support_dep = declare_dependency(compile_args: '-DTESTS_DIR="@0@"'.format(meson.current_source_dir()),
                                 link_with: support_lib, include_directories: '.', dependencies: pva_dep)

# Each folder adds its tests: 'name': [source, ...]. Those in gui_tests get a display and the window's code.
core_tests = {}
gui_tests = {}

subdir('app')
subdir('core')
subdir('debug')
subdir('fuzz')
subdir('graph')
subdir('memory')
subdir('program')
subdir('synth')
subdir('trace')
subdir('xla')

foreach name, sources : core_tests
  test(name, executable('test-' + name, sources, dependencies: [support_dep, paint_dep]), protocol: 'tap', args: '--tap',
       timeout: 600, depends: cli_exe)
endforeach

if get_option('gui')
  gui_lib = static_library('test-gui', 'support/gui.c', dependencies: [support_dep, paint_dep, adwaita_dep])
  foreach name, sources : gui_tests
    test(name, executable('test-' + name, sources, link_with: gui_lib, dependencies: [support_dep, app_dep]),
         protocol: 'tap', args: '--tap', timeout: 600, depends: [app_exe, cli_exe, schemas], suite: 'gui')
  endforeach
endif
