pva_sources += files('capnp.c', 'decode.c', 'serialized.c')
