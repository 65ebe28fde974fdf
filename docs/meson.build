# The pages that are also the application's help, in the order that it lists them.
help_topics = [
  'using',
  'capture',
  'summary',
  'insights',
  'plan',
  'pipelines',
  'memory',
  'liveness',
  'program',
  'operations',
  'roofline',
  'graph',
  'trace',
  'source',
  'runs',
  'compare',
  'sweep',
  'export',
  'xla',
  'profiles',
  'executables',
  'remote',
  'command-line',
  'query',
  'python',
  'engine-options',
  'install',
  'performance',
  'cache',
  'robustness',
  'synthetic-reports',
  'architecture',
  'formats/poplar',
  'formats/debug-and-archive',
  'formats/serialized-graph',
  'formats/xla',
]

help_entries = ''
foreach topic : help_topics
  help_entries += '<file compressed="true">@0@.md</file>'.format(topic)
endforeach

help_xml = configure_file(input: 'help.gresource.xml.in', output: 'help.gresource.xml', configuration: {'FILES': help_entries})
help_sources = [
  gnome.compile_resources('help-resources', help_xml, source_dir: meson.current_source_dir(), c_name: 'ts_help'),
  configure_file(output: 'help-topics.h', configuration: {'HELP_TOPICS': '"' + '", "'.join(help_topics) + '"'}),
]
help_include = include_directories('.')
