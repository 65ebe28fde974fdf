reports_sources += files('charts.c', 'page.c', 'panel.c', 'tools.c')
