pva_sources += files('memory-sums.c', 'verify.c')
