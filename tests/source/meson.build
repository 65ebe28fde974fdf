module_source = files('module.c')
core_tests += {
  'source-files': files('test-files.c') + module_source + server_source,
  'source-lines': files('test-lines.c') + module_source,
}
gui_tests += {'source-page': files('test-page.c') + module_source}
