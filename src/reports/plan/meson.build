reports_sources += files('changes-tab.c', 'choice-list.c', 'guesses-view.c', 'page.c', 'pipeline-tab.c', 'verdict-view.c')
