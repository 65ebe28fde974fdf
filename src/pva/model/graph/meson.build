pva_sources += files('graph.c', 'scope.c')
