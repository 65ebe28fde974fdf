datadir = get_option('datadir')
programs = {'tilescope-cli': cli_exe} + (get_option('gui') ? {'tilescope': app_exe} : {})
installable = catalogues

foreach name, program : programs
  installable += program
  if meson.can_run_host_binaries()
    installable += custom_target(
      input: 'man' / name + '.1.in',
      output: name + '.1',
      command: [find_program('man/make-page'), '@INPUT@', program, meson.project_version()],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1',
    )
  endif
  # These two shells look for a file with the program's name.
  install_data('completion/tilescope.bash', rename: name, install_dir: datadir / 'bash-completion' / 'completions')
  install_data('completion/tilescope.fish', rename: name + '.fish', install_dir: datadir / 'fish' / 'vendor_completions.d')
endforeach
install_data('completion/tilescope.zsh', rename: '_tilescope', install_dir: datadir / 'zsh' / 'site-functions')

if get_option('gui')
  # AppStream takes screenshots only from the web, so they are listed once a packager says where docs/images is.
  homepage = get_option('homepage')
  images = get_option('screenshots_url')
  configure_file(
    input: app_id + '.metainfo.xml.in',
    output: app_id + '.metainfo.xml',
    configuration: {
      'HOMEPAGE': homepage == '' ? '' : '<url type="homepage">@0@</url>'.format(homepage),
      'SCREENSHOTS': images == '' ? '' : import('fs').read('screenshots.xml.in').replace('@IMAGES@', images),
    },
    install_dir: datadir / 'metainfo',
  )
endif

# All that `meson install --no-rebuild` needs, without the tests and the benchmark.
if get_option('gui')
  installable += desktop_file
endif
alias_target('installable', installable)
