subdir('poplar')
subdir('xla')
