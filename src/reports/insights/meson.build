reports_sources += files('advice-view.c', 'changes-view.c', 'page.c', 'rankings-view.c', 'section.c', 'story-view.c')
