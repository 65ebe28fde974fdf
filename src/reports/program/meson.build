reports_sources += files('detail-tabs.c', 'layer-choice.c', 'highlights.c', 'page.c', 'trees.c')
