pva_sources = []
pva_deps = [gio_dep, sqlite_dep, cbor_dep, json_dep, elf_dep, archive_dep, math_dep]

subdir('base')
subdir('io')
subdir('model')
subdir('formats')
subdir('open')
subdir('analysis')

pva_lib = static_library('pva', pva_sources, include_directories: src_include, dependencies: pva_deps)
pva_dep = declare_dependency(link_with: pva_lib, include_directories: src_include, dependencies: pva_deps)
