# What scripts/bench runs.
measure_lib = static_library('measure', 'measure.c', dependencies: gio_dep)
bench_programs = [
  executable('bench-baseline', 'baseline.c', link_with: measure_lib, dependencies: [gio_dep, sqlite_dep, cbor_dep]),
  executable('bench-parts', 'parts.c', link_with: measure_lib, dependencies: pva_dep),
]
executable('bench-graph', 'graph.c', dependencies: paint_dep)
if get_option('gui')
  bench_programs += [
    executable('bench-empty-window', 'empty-window.c', link_with: measure_lib, dependencies: adwaita_dep),
    executable('bench-window', 'explore.c', 'driver.c', 'window.c', link_with: measure_lib, dependencies: app_dep),
  ]
  alias_target('bench-programs', bench_programs, schemas, cli_exe, synth_exe)
endif
