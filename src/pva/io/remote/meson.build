pva_sources += files(
  'address.c',
  'askpass.c',
  'block-cache.c',
  'host.c',
  'remote-file.c',
  'sftp.c',
  'ssh.c',
)
