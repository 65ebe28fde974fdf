core_tests += {
  'trace-compare': files('test-compare.c'),
  'trace-events': files('../xla/dumps.c', 'test-events.c'),
  'trace-layout': files('oracle.c', 'test-layout.c'),
  'trace-runs': files('test-runs.c'),
  'trace-statistics': files('oracle.c', 'test-statistics.c'),
}
gui_tests += {'trace-page': files('test-page.c')}
