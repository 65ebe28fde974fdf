core_tests += {
  'trace-compare': files('test-compare.c'),
  'trace-events': files('../xla/dumps.c', 'test-events.c'),
  'trace-layout': files('oracle.c', 'test-layout.c'),
  'trace-profiles': files('../xla/dumps.c', 'test-profiles.c', 'xplanes.c'),
  'trace-runs': files('test-runs.c'),
  'trace-statistics': files('oracle.c', 'test-statistics.c'),
  'trace-times': files('../xla/dumps.c', 'test-times.c'),
}
gui_tests += {'trace-page': files('test-page.c')}
