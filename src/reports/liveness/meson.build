reports_sources += files('page.c', 'step-tabs.c')
