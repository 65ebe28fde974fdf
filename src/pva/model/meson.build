pva_sources += files(
  'categories.c',
  'device.c',
  'executable.c',
  'figures.c',
  'index.c',
  'liveness.c',
  'memory.c',
  'modules.c',
  'overview.c',
  'peaks.c',
  'programs.c',
  'report.c',
  'target.c',
  'tensors.c',
  'variables.c',
  'words.c',
)
subdir('trace')
subdir('debug')
subdir('graph')

pva_sources += vcs_tag(
  command: [
    'sh', '-c', 'cd "$0/.." && find . -name "*.[ch]" | LC_ALL=C sort | xargs cat | cksum', meson.current_source_dir(),
  ],
  input: 'fingerprint.h.in',
  output: 'fingerprint.h',
)
