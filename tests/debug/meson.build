core_tests += {
  'archive': files('test-archive.c'),
  'debug': files('debug-file.c', 'test-debug.c'),
  'insights': files('test-insights.c'),
}
