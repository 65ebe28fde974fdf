datadir = get_option('datadir')

desktop_file = i18n.merge_file(type: 'desktop', input: app_id + '.desktop.in', output: app_id + '.desktop', po_dir: '../po',
                               install: true, install_dir: datadir / 'applications')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime' / 'packages')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons' / 'hicolor' / 'scalable' / 'apps')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0' / 'schemas')

# For a program that runs from the build folder.
schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

meson.add_install_script('refresh-desktop', get_option('prefix') / datadir)
