reports_sources += files('page.c')
