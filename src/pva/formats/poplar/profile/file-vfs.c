#include "pva/formats/poplar/profile/file-vfs.h"

#define VFS_NAME "tilescope"

typedef struct {
  sqlite3_file base;
  PvaFile *file;
} Handle;

/* Hands the file from pop_vfs_connect() to open_handle(), which SQLite calls on the same thread. */
static GPrivate connecting;

static int do_nothing(sqlite3_file *handle) {
  return SQLITE_OK;
}

static int ignore_request(sqlite3_file *handle, int request) {
  return SQLITE_OK;
}

static int read_bytes(sqlite3_file *handle, void *buffer, int length, sqlite3_int64 offset) {
  gssize got = pva_file_read(((Handle *)handle)->file, offset, buffer, length, NULL);
  if (got < 0)
    return SQLITE_IOERR_READ;
  memset((char *)buffer + got, 0, length - got);
  return got < length ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int refuse_write(sqlite3_file *handle, const void *buffer, int length, sqlite3_int64 offset) {
  return SQLITE_READONLY;
}

static int refuse_truncate(sqlite3_file *handle, sqlite3_int64 size) {
  return SQLITE_READONLY;
}

static int get_size(sqlite3_file *handle, sqlite3_int64 *size) {
  *size = pva_file_size(((Handle *)handle)->file);
  return SQLITE_OK;
}

static int check_reserved(sqlite3_file *handle, int *is_reserved) {
  *is_reserved = 0;
  return SQLITE_OK;
}

static int control(sqlite3_file *handle, int operation, void *argument) {
  return SQLITE_NOTFOUND;
}

static int get_sector_size(sqlite3_file *handle) {
  return 4096;
}

static int get_characteristics(sqlite3_file *handle) {
  return SQLITE_IOCAP_IMMUTABLE;
}

static int open_handle(sqlite3_vfs *vfs, const char *name, sqlite3_file *handle, int flags, int *granted) {
  static const sqlite3_io_methods methods = {
      .iVersion = 1,
      .xClose = do_nothing,
      .xRead = read_bytes,
      .xWrite = refuse_write,
      .xTruncate = refuse_truncate,
      .xSync = ignore_request,
      .xFileSize = get_size,
      .xLock = ignore_request,
      .xUnlock = ignore_request,
      .xCheckReservedLock = check_reserved,
      .xFileControl = control,
      .xSectorSize = get_sector_size,
      .xDeviceCharacteristics = get_characteristics,
  };
  PvaFile *file = flags & SQLITE_OPEN_MAIN_DB ? g_private_get(&connecting) : NULL;
  *(Handle *)handle = (Handle){{file ? &methods : NULL}, file};
  if (granted)
    *granted = SQLITE_OPEN_READONLY;
  return file ? SQLITE_OK : SQLITE_CANTOPEN;
}

static int keep_name(sqlite3_vfs *vfs, const char *name, int size, char *full_name) {
  g_strlcpy(full_name, name, size);
  return SQLITE_OK;
}

static gpointer register_vfs(gpointer unused) {
  static sqlite3_vfs vfs;
  vfs = *sqlite3_vfs_find(NULL);
  vfs.zName = VFS_NAME;
  vfs.szOsFile = sizeof(Handle);
  vfs.xOpen = open_handle;
  vfs.xFullPathname = keep_name;
  sqlite3_vfs_register(&vfs, FALSE);
  return NULL;
}

int pop_vfs_connect(PvaFile *file, sqlite3 **connection) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, register_vfs, NULL);
  g_private_set(&connecting, file);
  int result = sqlite3_open_v2("report", connection, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, VFS_NAME);
  g_private_set(&connecting, NULL);
  if (result != SQLITE_OK)
    return result;
  sqlite3_db_config(*connection, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
  sqlite3_db_config(*connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
  sqlite3_db_config(*connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
  sqlite3_db_config(*connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
  sqlite3_drop_modules(*connection, NULL);
  sqlite3_limit(*connection, SQLITE_LIMIT_LENGTH, PVA_MAX_STRING_BYTES);
  return sqlite3_exec(*connection, "PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = ON", NULL, NULL, NULL);
}
