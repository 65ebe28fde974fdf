core_tests += {'sweep': files('test-list.c'), 'sql': files('test-sql.c')}
gui_tests += {'sweep-window': files('test-window.c')}
