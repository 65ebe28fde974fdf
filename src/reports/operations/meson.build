reports_sources += files('page.c', 'roofline-view.c')
