pva_sources += files('row.c', 'sweep.c', 'table.c')
