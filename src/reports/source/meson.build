reports_sources += files('file-pane.c', 'mentions.c', 'options.c', 'page.c')
