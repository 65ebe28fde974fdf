pva_sources += files(
  'companions.c',
  'engines.c',
  'format.c',
  'reader.c',
  'profile/records.c',
)
subdir('archive')
subdir('debug')
subdir('profile')
subdir('serialized')
subdir('trace')
