core_tests += {
  'program-align': files('test-align.c'),
  'program-compare': files('test-compare.c'),
  'program-operations': files('test-operations.c'),
  'program-tree': files('test-tree.c'),
}
