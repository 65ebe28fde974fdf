core_tests += {
  'memory-compare': files('checks.c', 'test-compare.c'),
  'memory-damage': files('checks.c', 'test-damage.c'),
  'memory-liveness': files('checks.c', 'test-liveness.c'),
  'memory-painters': files('checks.c', 'test-painters.c'),
  'memory-usage': files('checks.c', 'test-usage.c'),
}
gui_tests += {
  'memory-pages': files('checks.c', 'test-pages.c'),
}
