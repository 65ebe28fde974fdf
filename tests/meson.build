support_lib = static_library(
  'test-support',
  'support/support.c',
  c_args: [
    '-DSAMPLES_DIR="@0@"'.format(meson.project_source_root() / '..' / 'shared' / 'samples'),
    '-DCLI_PATH="@0@"'.format(meson.project_build_root() / 'src' / 'cli' / 'tilescope-cli'),
  ],
  dependencies: [pva_dep, synth_dep],
)
support_dep = declare_dependency(link_with: support_lib, include_directories: '.', dependencies: pva_dep)

# Each folder adds its tests: 'name': [source, ...]. Those in gui_tests get a display and the window's code.
core_tests = {}
gui_tests = {}

subdir('core')
subdir('debug')
subdir('graph')
subdir('program')
subdir('synth')
subdir('trace')
subdir('xla')

foreach name, sources : core_tests
  test(name, executable('test-' + name, sources, dependencies: support_dep), protocol: 'tap', args: '--tap', timeout: 600)
endforeach
