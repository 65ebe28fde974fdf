server_source = files('server.c')
foreach name : ['login', 'reading', 'rerun']
  core_tests += {'remote-' + name: files('test-@0@.c'.format(name)) + server_source}
endforeach
gui_tests += {'remote-window': files('test-window.c') + server_source, 'reload': files('test-reload.c')}
