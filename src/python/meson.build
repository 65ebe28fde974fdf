# pip installs the module; see pyproject.toml. Any other build makes it only for the tests, if Python's headers are there.
python = import('python').find_installation(required: is_wheel)
has_python = python.found()
if has_python
  python_dep = python.dependency(required: is_wheel).as_system()
  has_python = python_dep.found() and python.language_version().version_compare('>= 3.9')
endif

if has_python
  subdir('tilescope')
endif
if is_wheel
  python.install_sources('pva/__init__.py', 'pva/pva_core.py', 'pva/py.typed', subdir: 'pva', pure: false)
endif
