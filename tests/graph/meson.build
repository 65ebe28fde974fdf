foreach name : ['layout', 'drawing', 'compare', 'paint', 'programs']
  core_tests += {'graph-' + name: files('test-@0@.c'.format(name), 'graphs.c')}
endforeach
gui_tests += {'graph-page': files('test-page.c', 'graphs.c')}
