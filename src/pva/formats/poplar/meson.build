pva_sources += files(
  'companions.c',
  'find.c',
  'reader.c',
  'records.c',
)
subdir('archive')
subdir('debug')
subdir('profile')
subdir('trace')
