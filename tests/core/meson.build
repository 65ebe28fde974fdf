foreach name : ['index', 'reader']
  core_tests += {'core-' + name: files('test-@0@.c'.format(name))}
endforeach
