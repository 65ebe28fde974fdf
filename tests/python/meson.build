if has_python
  python_environment = {
    'PYTHONPATH': ':'.join(meson.project_source_root() / 'src/python', meson.project_build_root() / 'src/python'),
    'PYTHONDONTWRITEBYTECODE': '1',
    'TILESCOPE_CLI': cli_exe.full_path(),
    'TILESCOPE_SYNTH': synth_exe.full_path(),
  }
  if get_option('b_sanitize').contains('address')
    # The interpreter is not built with the sanitizer, and does not free all that it has at exit.
    runtime = run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout().strip()
    python_environment += {'LD_PRELOAD': runtime, 'ASAN_OPTIONS': 'detect_leaks=0', 'PYTHONMALLOC': 'malloc'}
  endif
  foreach name : ['behaviour', 'compilation', 'execution', 'names']
    test('python-' + name, python, args: [files('run.py'), 'test_' + name], env: python_environment, protocol: 'tap',
         timeout: 600, depends: [python_core, cli_exe, synth_exe])
  endforeach
endif
