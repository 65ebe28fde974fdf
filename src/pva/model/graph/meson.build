pva_sources += files('graph.c', 'passes.c', 'scope.c', 'serialized.c', 'uses.c')
