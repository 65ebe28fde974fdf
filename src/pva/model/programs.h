/* The compiled program: a tree of programs, and the compute sets and vertex types that its leaves run.
 * Whatever is recorded per tile is read on demand; see figures.h. */
#pragma once

#include "pva/model/report.h"

/* Numbered as libpva numbers them. */
typedef enum {
  PVA_PROGRAM_UNKNOWN,
  PVA_PROGRAM_SEQUENCE,
  PVA_PROGRAM_ON_TILE_EXECUTE,
  PVA_PROGRAM_REPEAT,
  PVA_PROGRAM_REPEAT_WHILE,
  PVA_PROGRAM_ON_TILE_SWITCH,
  PVA_PROGRAM_ON_EVERY_TILE_SWITCH,
  PVA_PROGRAM_IF_ELSE,
  PVA_PROGRAM_DO_EXCHANGE,
  PVA_PROGRAM_GLOBAL_EXCHANGE,
  PVA_PROGRAM_STREAM_COPY_BEGIN,
  PVA_PROGRAM_STREAM_COPY_MID,
  PVA_PROGRAM_STREAM_COPY_END,
  PVA_PROGRAM_WRITE_UNDEF,
  PVA_PROGRAM_SYNC,
  PVA_PROGRAM_SET_LOCAL_CONSENSUS,
  PVA_PROGRAM_SET_LOCAL_CONSENSUS_FROM_VAR,
  PVA_PROGRAM_GET_GLOBAL_CONSENSUS,
  PVA_PROGRAM_SANS,
  PVA_PROGRAM_CALL,
  PVA_PROGRAM_SYNC_ANS,
  PVA_PROGRAM_CODE_COPY,
  PVA_PROGRAM_BLOCK,
  PVA_N_PROGRAM_TYPES,
} PvaProgramType;

typedef enum { PVA_STREAM_HOST = 1, PVA_STREAM_REMOTE_BUFFER = 2 } PvaStreamEnds;

typedef struct {
  guint8 type;         /* PvaProgramType */
  guint8 stream_ends;  /* PvaStreamEnds, of a StreamCopyMid; 0 when not recorded */
  guint32 type_name;   /* in `strings`: as the report spells it, which may be a type that is not known here */
  guint32 name;        /* in `strings`; an OnTileExecute has its compute set's, a Sync its sync type */
  guint32 streams;     /* in `strings`, of each phase of a stream copy: the first few of its streams' names */
  guint32 title;       /* in `strings`, of a stream copy without a name: its type and those streams */
  guint32 context;     /* its debug context, or 0 */
  guint32 parent;      /* the first program that lists it, or PVA_NONE */
  guint32 first_child; /* in `children` */
  guint32 n_children;
  guint32 compute_set; /* of an OnTileExecute; else PVA_NONE */
  guint32 callee;      /* the program that a Call runs; else PVA_NONE */
  guint32 row;         /* the reader's own */
  guint32 detail_row;  /* the reader's own */
  gint64 repeat_count; /* missing unless it is fixed */
  gint64 code_bytes;   /* control code on all tiles, its children's included */
} PvaProgram;

/* The vertices of one type in one compute set. */
typedef struct {
  guint32 vertex_type;
  guint32 compute_set;
  gint64 count;
} PvaVertexGroup;

typedef struct {
  guint32 name; /* in `strings`; may be empty */
  guint32 context;
  guint32 program;     /* the first that runs it, or PVA_NONE */
  guint32 first_group; /* in `vertex_groups` */
  guint32 n_groups;
} PvaComputeSet;

typedef struct {
  const char *name;
  const char *source; /* "Assembler", "C++" or NULL */
  gint64 state_bytes;
} PvaVertexType;

/* Where a call or a loop holds a sequence, one level of nesting takes two programs. */
#define PVA_MAX_PROGRAM_DEPTH (2 * PVA_MAX_NESTING)

/* Once finished, every id in here is in range or PVA_NONE, and children and calls form no cycle and nest at most
 * `max_depth` deep. A program may still be reached along many paths. */
typedef struct PvaPrograms {
  guint max_depth; /* PVA_MAX_NESTING; a reader may raise it to PVA_MAX_PROGRAM_DEPTH */
  guint32 n_programs;
  PvaProgram *programs;
  GArray *children;  /* guint32 */
  GArray *controls;  /* guint32: the roots */
  GArray *functions; /* guint32: the programs that calls run, by function id; may be PVA_NONE */
  guint32 n_compute_sets;
  PvaComputeSet *compute_sets;
  GArray *vertex_groups; /* PvaVertexGroup */
  guint32 n_vertex_types;
  PvaVertexType *vertex_types;
  PvaStrings *strings;
} PvaPrograms;

extern const PvaPart pva_programs_part;
const PvaPrograms *pva_report_programs(PvaReport *report, GError **error);

/* NULL for an unknown id, or when `programs` is NULL. */
static inline const PvaProgram *pva_programs_get(const PvaPrograms *programs, guint32 id) {
  return programs && id < programs->n_programs ? &programs->programs[id] : NULL;
}
static inline guint32 pva_programs_child(const PvaPrograms *programs, const PvaProgram *program, guint n) {
  return g_array_index(programs->children, guint32, program->first_child + n);
}
/* Its name; for one without, its type's, and a stream copy's streams after that. */
const char *pva_programs_title(const PvaPrograms *programs, guint32 id);
/* "OnTileExecute"; NULL for an unknown id. */
const char *pva_programs_type_name(const PvaPrograms *programs, guint32 id);
PvaInk pva_program_ink(const PvaProgram *program);
gboolean pva_program_moves_data(const PvaProgram *program);

const char *pva_program_type_name(PvaProgramType type);
PvaProgramType pva_program_type_from_name(const char *name);

/* For readers. Finishing sets the parents, cuts whatever breaks the invariants of PvaPrograms, and returns FALSE if it
 * had to. */
PvaPrograms *pva_programs_new(guint32 n_programs, guint32 n_compute_sets, guint32 n_vertex_types);
gboolean pva_programs_finish(PvaPrograms *programs);
void pva_programs_free(PvaPrograms *programs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PvaPrograms, pva_programs_free)
