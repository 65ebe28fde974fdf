foreach name : ['buffers', 'costs', 'folder', 'modules', 'passes', 'samples', 'text']
  core_tests += {'xla-' + name: files('test-@0@.c'.format(name), 'dumps.c')}
endforeach
