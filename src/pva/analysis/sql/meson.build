pva_sources += files('events.c', 'statement.c', 'tables.c', 'virtual-table.c')
