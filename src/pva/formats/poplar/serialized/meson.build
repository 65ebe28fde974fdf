pva_sources += files('decode.c', 'serialized.c')
