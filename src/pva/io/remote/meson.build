pva_sources += files(
  'address.c',
  'askpass.c',
  'blocks.c',
  'host.c',
  'remote-file.c',
  'sftp.c',
  'ssh.c',
)
