test('manuals', find_program('test-manuals'), args: meson.project_build_root(), protocol: 'tap', timeout: 600,
     depends: installable)
test('flatpak', find_program('test-flatpak'), protocol: 'tap')
if get_option('gui')
  test('installed', find_program('test-installed'), args: ['--from', meson.project_build_root(), get_option('prefix')],
       protocol: 'tap', timeout: 600, depends: installable, suite: 'gui')
endif
