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

if get_option('b_sanitize') == 'thread'
  wraps = []
  foreach name : ['mutex_lock', 'mutex_unlock', 'cond_wait', 'async_queue_push', 'async_queue_try_pop', 'once_init_enter',
                  'once_init_leave', 'once_impl', 'atomic_rc_box_release', 'atomic_rc_box_release_full',
                  'thread_pool_new', 'thread_pool_push', 'idle_add_full']
    wraps += '-Wl,--wrap=g_' + name
  endforeach
  wraps_lib = static_library('wraps', 'support/thread-sanitizer.c', dependencies: gio_dep)
  support_dep = declare_dependency(link_with: wraps_lib, link_args: wraps, dependencies: support_dep)
elif get_option('b_sanitize').contains('address')
  wraps_lib = static_library('wraps', 'support/leak-sanitizer.c', dependencies: gio_dep)
  support_dep = declare_dependency(link_with: wraps_lib, dependencies: support_dep,
                                   link_args: ['-Wl,--wrap=g_test_add_func', '-Wl,--wrap=g_test_add_data_func'])
endif

# Each folder adds its tests: 'name': [source, ...]. Those in gui_tests get a display and the window's code.
core_tests = {}
gui_tests = {}

subdir('app')
subdir('core')
subdir('debug')
subdir('fuzz')
subdir('graph')
subdir('memory')
subdir('packages')
subdir('plan')
subdir('program')
subdir('python')
subdir('remote')
subdir('source')
subdir('sweep')
subdir('synth')
subdir('trace')
subdir('xla')

foreach name, sources : core_tests
  test(name, executable('test-' + name, sources, dependencies: [support_dep, pages_dep]), protocol: 'tap', args: '--tap',
       timeout: 600, depends: [cli_exe, catalogues])
endforeach

if get_option('gui')
  gui_lib = static_library('test-gui', 'support/gui.c', dependencies: [support_dep, pages_dep, adwaita_dep])
  # Each has a display of its own, since they move the pointer and take the focus and the clipboard.
  xvfb_run = find_program('xvfb-run', required: false, disabler: true)
  foreach name, sources : gui_tests
    exe = executable('test-' + name, sources, link_with: gui_lib, dependencies: [support_dep, app_dep])
    test(name, xvfb_run, args: ['-a', '-s', '-screen 0 1920x1080x24 -nolisten tcp -noreset', exe, '--tap'],
         env: {'GDK_BACKEND': 'x11'}, protocol: 'tap', timeout: 600, depends: [app_exe, cli_exe, schemas], suite: 'gui')
  endforeach
endif
