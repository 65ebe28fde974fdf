core_tests += {
  'program-align': files('test-align.c'),
}
