synth_dependencies = [gio_dep, sqlite_dep, cbor_dep, json_dep, math_dep]

synth_lib = static_library(
  'synth',
  files(
    'allocator.c',
    'blob.c',
    'catalog.c',
    'cbor-writer.c',
    'columns.c',
    'database.c',
    'files-archive.c',
    'files-debug.c',
    'files-json.c',
    'frameworks.c',
    'liveness.c',
    'mapping.c',
    'model.c',
    'operations.c',
    'pipeline.c',
    'plants.c',
    'runtime.c',
    'schema.c',
    'settings.c',
    'synth.c',
    'tables-compute-sets.c',
    'tables-execution.c',
    'tables-liveness.c',
    'tables-memory.c',
    'tables-metadata.c',
    'tables-programs.c',
    'target.c',
    'timeline.c',
    'transformer.c',
  ),
  include_directories: src_include,
  dependencies: synth_dependencies,
)

synth_dep = declare_dependency(
  link_with: synth_lib,
  include_directories: src_include,
  dependencies: synth_dependencies,
)

synth_exe = executable('tilescope-synth', 'main.c', dependencies: synth_dep)
