pva_sources += files('graph.c', 'passes.c', 'scope.c', 'uses.c')
