core_tests += {
  'program-align': files('test-align.c'),
  'program-compare': files('test-compare.c'),
  'program-operations': files('test-operations.c'),
  'program-pictures': files('test-pictures.c'),
  'program-roofline': files('test-roofline.c'),
  'program-steps': files('test-steps.c'),
  'program-tree': files('test-tree.c'),
}
gui_tests += {
  'program-pages': files('test-pages.c'),
  'program-table': files('test-table.c'),
}
