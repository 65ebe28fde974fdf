foreach name : ['files', 'settings', 'sums']
  exe = executable('test-synth-' + name, 'test-@0@.c'.format(name), 'report.c', dependencies: [synth_dep, elf_dep])
  test('synth-' + name, exe, protocol: 'tap', args: ['--tap'], timeout: 120)
endforeach
