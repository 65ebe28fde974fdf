core_tests += {
  'command-line': files('test-command-line.c'),
  'export': files('test-export.c'),
}
gui_tests += {
  'accessibility': files('test-accessibility.c'),
  'help': files('test-help.c'),
  'preferences': files('test-preferences.c'),
  'window': files('test-window.c'),
}
pointer_tests += {'pointer': files('test-pointer.c')}
