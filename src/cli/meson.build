cli_sources = files('command.c', 'main.c')

foreach folder : ['summary', 'insights', 'plan', 'memory', 'program', 'graph', 'trace', 'verify', 'export', 'sweep', 'sql']
  subdir(folder)
endforeach

cli_exe = executable('tilescope-cli', cli_sources, dependencies: pages_dep, install: true)
