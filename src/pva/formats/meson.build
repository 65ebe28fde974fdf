subdir('chrome')
subdir('events')
subdir('poplar')
subdir('xla')
