core_tests += {
  'command-line': files('test-command-line.c'),
  'export': files('test-export.c'),
  'glyphs': files('test-glyphs.c'),
}
gui_tests += {
  'accessibility': files('test-accessibility.c'),
  'curtain': files('test-curtain.c'),
  'help': files('test-help.c'),
  'pointer': files('test-pointer.c'),
  'preferences': files('test-preferences.c'),
  'window': files('test-window.c'),
}
