cli_sources += files('plan.c', 'stages.c')
