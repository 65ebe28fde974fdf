core_tests += {
  'charts': files('test-charts.c'),
  'command-line': files('test-command-line.c'),
  'export': files('test-export.c'),
  'legibility': files('test-legibility.c'),
  'pixels': files('test-pixels.c'),
}
gui_tests += {
  'accessibility': files('test-accessibility.c'),
  'help': files('test-help.c'),
  'navigation': files('test-navigation.c'),
  'pointer': files('test-pointer.c'),
  'preferences': files('test-preferences.c'),
  'small-window': files('test-small-window.c'),
  'waiting': files('test-waiting.c'),
  'window': files('test-window.c'),
}
gui_tests += {'share': files('test-share.c')}
