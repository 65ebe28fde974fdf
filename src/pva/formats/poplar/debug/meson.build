pva_sources += files('alone.c', 'cbor-stream.c', 'contexts.c', 'debug.c', 'frameworks.c', 'match.c')
