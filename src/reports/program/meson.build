reports_sources += files('detail-tabs.c', 'layer-choice.c', 'marks.c', 'page.c', 'trees.c')
