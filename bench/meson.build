# What scripts/bench runs.
executable('bench-baseline', 'baseline.c', dependencies: [gio_dep, sqlite_dep, cbor_dep])
executable('bench-parts', 'parts.c', dependencies: pva_dep)
if get_option('gui')
  executable('bench-empty-window', 'empty-window.c', dependencies: adwaita_dep)
endif
