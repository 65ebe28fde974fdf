pva_sources += files(
  'find-file.c',
  'line-match.c',
  'line-tables.c',
  'lines.c',
  'listing.c',
  'place.c',
  'stack.c',
  'trace-callers.c',
)
