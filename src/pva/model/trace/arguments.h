/* The arguments of a trace's events. Events of one name mostly repeat their keys and many of their values, so those
 * are kept once, in a layout. An event's row has a column only for each value that varies. Row 0 has no arguments. */
#pragma once

#include "pva/base/key-map.h"
#include "pva/io/cache/index-file.h"

typedef enum { PVA_VALUE_ABSENT, PVA_VALUE_INTEGER, PVA_VALUE_UNSIGNED, PVA_VALUE_REAL, PVA_VALUE_TEXT } PvaValueType;

/* Further arguments of one event are left out. */
#define PVA_MAX_ARGUMENTS 64

typedef struct {
  guint32 key;    /* in the trace's strings */
  guint16 type;   /* PvaValueType */
  guint16 column; /* private: where a row has the value, or 0 if the layout has it */
  union {
    gint64 integer; /* also the bits of an unsigned value, and the id of a text; 0 when absent */
    double real;
  };
} PvaArgument;

typedef struct {
  GArray *fields;   /* PvaArgument */
  GArray *layouts;  /* private */
  GArray *rows;     /* gint64: for each row its layout, and then its columns */
  PvaKeyMap latest; /* a name with its keys → the layout that it had last */
} PvaArguments;

void pva_arguments_init(PvaArguments *arguments);
void pva_arguments_clear(PvaArguments *arguments);
void pva_arguments_serialize(PvaIndex *index, PvaArguments *arguments);

/* Returns their row. `name` is any id that like events share. */
guint32 pva_arguments_add(PvaArguments *arguments, guint32 name, const PvaArgument *list, guint n);
/* Fills `list`, and returns how many there are. */
guint pva_arguments_list(const PvaArguments *arguments, guint32 row, PvaArgument list[PVA_MAX_ARGUMENTS]);
PvaArgument pva_arguments_find(const PvaArguments *arguments, guint32 row, guint32 key);

/* The value spelled out, the same in every locale. */
char *pva_argument_text(const PvaStrings *strings, PvaArgument argument);
