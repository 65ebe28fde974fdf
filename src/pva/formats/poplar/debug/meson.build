pva_sources += files('cbor-stream.c', 'contexts.c', 'debug.c', 'match.c')
