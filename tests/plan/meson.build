core_tests += {'plan': files('test-plan.c')}
