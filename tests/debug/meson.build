core_tests += {
  'archive': files('test-archive.c'),
  'changes': files('test-changes.c'),
  'debug': files('debug-file.c', 'test-debug.c'),
  'executable': files('executable-file.c', 'test-executable.c'),
  'frameworks': files('debug-file.c', 'test-frameworks.c'),
  'insights': files('test-insights.c'),
}
gui_tests += {'insights-page': files('test-page.c')}
