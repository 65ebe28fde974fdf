core_tests += {'plan': files('test-plan.c')}
core_tests += {'pipeline': files('test-pipeline.c')}
gui_tests += {'plan-page': files('test-page.c')}
