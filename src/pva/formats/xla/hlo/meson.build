pva_deps += [dependency('libprotobuf-c', include_type: 'system'), dependency('libcgraph', include_type: 'system')]

pva_sources += custom_target(
  'hlo-proto',
  input: 'hlo.proto',
  output: ['hlo.pb-c.c', 'hlo.pb-c.h'],
  command: [find_program('protoc-c'), '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)

pva_sources += files(
  'assignment-text.c',
  'assignment.c',
  'backend-config.c',
  'clean.c',
  'cost.c',
  'dot-label.c',
  'dot.c',
  'flops.c',
  'flow.c',
  'layout.c',
  'library-calls.c',
  'live-ranges.c',
  'loops.c',
  'module.c',
  'products.c',
  'proto-instruction.c',
  'proto.c',
  'scanner.c',
  'shape.c',
  'text.c',
  'traffic.c',
)
