tour_lib = static_library('tour', 'questions.c', 'tour.c', dependencies: [support_dep, pages_dep])
thread_tests = []
foreach name : ['archives', 'base', 'damage', 'faults', 'finding', 'index', 'reader', 'threads', 'verify']
  program = executable('test-core-' + name, 'test-@0@.c'.format(name), link_with: tour_lib,
                       dependencies: [support_dep, pages_dep])
  has_threads = name in ['faults', 'threads']
  thread_tests += has_threads ? [program] : []
  test('core-' + name, program, protocol: 'tap', args: '--tap', timeout: 600, depends: cli_exe,
       suite: has_threads ? 'threads' : [])
endforeach
alias_target('thread-tests', thread_tests)
