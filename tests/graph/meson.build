foreach name : ['layout', 'drawing', 'compare', 'paint', 'programs']
  core_tests += {'graph-' + name: files('test-@0@.c'.format(name), 'graphs.c')}
endforeach
core_tests += {'graph-serialized': files('test-serialized.c', 'graphs.c', 'messages.c')}
gui_tests += {'graph-page': files('test-page.c', 'graphs.c')}
