fuzz_lib = static_library('fuzz', 'database.c', 'executable.c', 'files.c', 'target.c', 'values.c', 'xla.c', '../debug/executable-file.c', '../graph/messages.c', '../trace/xplanes.c', '../xla/dumps.c',
                          link_with: tour_lib, dependencies: [support_dep, synth_dep])
fuzz_dep = declare_dependency(link_with: fuzz_lib, dependencies: [support_dep, pages_dep])

test('fuzz', executable('test-fuzz', 'test-fuzz.c', dependencies: fuzz_dep), protocol: 'tap', args: '--tap', timeout: 600)

# Only Clang can link this; scripts/fuzz asks for it.
executable('fuzzer', 'libfuzzer.c', dependencies: fuzz_dep, link_args: '-fsanitize=fuzzer', build_by_default: false)

if get_option('gui')
  executable('fuzz-window', 'window.c', build_by_default: false,
             dependencies: [app_dep, dependency('xtst', required: false, disabler: true, include_type: 'system')],
             link_args: ['-Wl,--wrap=gtk_native_dialog_show', '-Wl,--wrap=gtk_file_chooser_get_file'])
endif
