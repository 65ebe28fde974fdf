reports_sources += files('headlines.c', 'page.c')
