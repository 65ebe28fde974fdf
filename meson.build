project(
  'tilescope', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.tilescope.Tilescope'
cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DAPP_ID="@0@"'.format(app_id),
  '-DPACKAGE_VERSION="@0@"'.format(meson.project_version()),
  '-DGETTEXT_PACKAGE="tilescope"',
  '-DLOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  '-DG_LOG_DOMAIN="tilescope"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
    '-Wformat-security',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
  ),
  language: 'c',
)

gio_dep = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
sqlite_dep = dependency('sqlite3', version: '>= 3.37', include_type: 'system')
cbor_dep = dependency('libcbor', include_type: 'system')
json_dep = dependency('json-c', include_type: 'system')
elf_dep = dependency('libelf', include_type: 'system')
archive_dep = dependency('libarchive', include_type: 'system')
math_dep = cc.find_library('m', required: false)

src_include = include_directories('src')

# Fails the build if an include runs against the layers, or in a circle.
custom_target('layers', output: 'layers.txt', capture: true, build_always_stale: true, build_by_default: true,
              command: [find_program('scripts/check-layers'), meson.current_source_dir() / 'src'])

is_wheel = get_option('wheel')
subdir('src/pva')
subdir('src/python')
if is_wheel
  subdir_done()
endif

i18n = import('i18n')
subdir('po')
subdir('src/synth')
subdir('src/widgets/paint')
subdir('src/pages')
subdir('src/cli')
if get_option('gui')
  gnome = import('gnome')
  adwaita_dep = [
    dependency('gtk4', version: '>= 4.8', include_type: 'system'),
    dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
  ]
  subdir('data')
  subdir('docs')
  subdir('src/widgets')
  subdir('src/reports')
  subdir('src/app')
endif
subdir('packaging')
subdir('tests')
subdir('bench')
