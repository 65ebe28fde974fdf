/* The rows of a table, as SQL reads them. */
#pragma once

#include "pva/model/report.h"

typedef enum { PVA_SQL_NULL, PVA_SQL_INTEGER, PVA_SQL_REAL, PVA_SQL_TEXT } PvaSqlType;

typedef struct {
  PvaSqlType type;
  gboolean is_transient; /* its text lasts only until the next value is read */
  union {
    gint64 integer;
    double real;
    const char *text;
  };
} PvaSqlValue;

static inline PvaSqlValue pva_sql_integer(gint64 integer) {
  return (PvaSqlValue){integer == PVA_MISSING ? PVA_SQL_NULL : PVA_SQL_INTEGER, .integer = integer};
}
static inline PvaSqlValue pva_sql_id(guint32 id) {
  return pva_sql_integer(id == PVA_NONE ? PVA_MISSING : id);
}
static inline PvaSqlValue pva_sql_text(const char *text) {
  return (PvaSqlValue){text ? PVA_SQL_TEXT : PVA_SQL_NULL, .text = text};
}

/* A struct that starts with this. */
typedef struct PvaSqlRows PvaSqlRows;
struct PvaSqlRows {
  guint32 n_rows;
  PvaSqlValue (*get)(PvaSqlRows *rows, guint32 row, guint column);
  void (*free)(PvaSqlRows *rows);
};
