# `tilescope` is a namespace package, so the tests can take _core from the build folder and the rest from here.
python_core = python.extension_module(
  '_core',
  files(
    'core/debug.c',
    'core/events.c',
    'core/execution.c',
    'core/liveness.c',
    'core/module.c',
    'core/overview.c',
    'core/programs.c',
    'core/tiles.c',
    'core/variables.c',
  ),
  dependencies: [pva_dep, python_dep],
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  install: is_wheel,
  subdir: 'tilescope',
)

if is_wheel
  python.install_sources('_core.pyi', 'py.typed', subdir: 'tilescope', pure: false)
  python.install_sources(
    'pva/__init__.py',
    'pva/_aliases.py',
    'pva/_base.py',
    'pva/_debug.py',
    'pva/_execution.py',
    'pva/_host_traces.py',
    'pva/_liveness.py',
    'pva/_memory.py',
    'pva/_operations.py',
    'pva/_programs.py',
    'pva/_report.py',
    'pva/_rows.py',
    'pva/_source.py',
    'pva/_target.py',
    'pva/_variables.py',
    'pva/_vertices.py',
    'pva/_visitor.py',
    subdir: 'tilescope/pva',
    pure: false,
  )
endif
