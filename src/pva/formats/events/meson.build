pva_sources += files(
  'allocations.c',
  'capture.c',
  'chrome-parser.c',
  'json-scanner.c',
  'log-finish.c',
  'log.c',
  'preview.c',
  'proto-scanner.c',
  'xplane-contents.c',
  'xplane-parser.c',
)
