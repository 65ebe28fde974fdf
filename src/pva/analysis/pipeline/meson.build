pva_sources += files(
  'layer-flow.c',
  'layer-loops.c',
  'layer-memory.c',
  'layer-names.c',
  'layer-tensors.c',
  'layers.c',
  'program-times.c',
  'schedule.c',
  'search.c',
  'settings.c',
  'split.c',
  'stage-costs.c',
)
