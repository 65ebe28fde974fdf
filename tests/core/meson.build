tour_source = files('tour.c')
foreach name : ['base', 'damage', 'faults', 'finding', 'index', 'reader', 'verify']
  core_tests += {'core-' + name: files('test-@0@.c'.format(name)) + tour_source}
endforeach
