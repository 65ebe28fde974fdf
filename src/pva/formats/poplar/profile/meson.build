pva_sources += files(
  'blob.c',
  'db.c',
  'figures.c',
  'file-vfs.c',
  'id-lists.c',
  'liveness.c',
  'memory.c',
  'overview.c',
  'programs.c',
  'replicas.c',
  'tensors.c',
  'uses.c', 'variables.c',
)
