/* One replica of the compiled model: its operations, tensors and programs. Every replica is a copy of it.
 *
 * The model owns all that is made through it. An `ipu` counts within the replica, and a `*_by_tile` array covers the
 * tiles of its owner's IPU, or of the whole replica for a program on SYNTH_ALL_IPUS. */
#pragma once

#include "synth/catalog.h"
#include "synth/target.h"

#define SYNTH_ALL_IPUS G_MAXUINT

typedef struct SynthOperation SynthOperation;
typedef struct SynthProgram SynthProgram;
typedef struct SynthTensor SynthTensor;

/* Liveness steps, half open. */
typedef struct {
  guint from_step;
  guint to_step;
} SynthRange;

typedef enum {
  SYNTH_ALWAYS_LIVE = 1 << 0,
  SYNTH_CARRIED = 1 << 1, /* keeps its value round the loop, so a write does not start a new live range */
  SYNTH_INTERLEAVED = 1 << 2,
  SYNTH_CODE = 1 << 3,
  SYNTH_INDICES = 1 << 4, /* holds unsigned integers */
} SynthTensorFlags;

/* Anything that takes memory on one IPU, code included. It is lowered to a variable on each tile where it has bytes. */
struct SynthTensor {
  const char *name;
  const char *lowered_name; /* what the names of its variables start with */
  const char *pool;         /* the entry of unlowered_vars that it shares, or NULL for one of its own */
  guint ipu;
  SynthCategory category;
  SynthTensorFlags flags;
  guint element_bytes;
  guint64 rows;
  guint64 columns;
  guint32 *bytes_by_tile;
  SynthOperation *maker;
  SynthTensor *cloned_from;
  SynthTensor *apart_from; /* may not share a memory element with it; mutual */

  GArray *ranges; /* SynthRange; this and eq_class come from synth_analyse_liveness() */
  guint eq_class;
  guint debug_id;          /* from synth_write_debug() */
  guint unlowered_id;      /* from synth_write_liveness() */
  guint32 *var_id_by_tile; /* in the first replica, from synth_write_memory() */
};

struct SynthOperation {
  SynthOperationKind kind;
  guint id;
  const char *name;
  const char *scope; /* the layer */
  guint ipu;
  guint line; /* in model.py */
  gboolean is_forward;
  guint64 flops;
  SynthOperation *operands[3]; /* those in use come first */
  SynthTensor *output;
  GPtrArray *tensors;  /* those that it made */
  GPtrArray *programs; /* its leaves */
};

typedef struct {
  const char *name;
  SynthTensor *tensor;
  gboolean to_host;
  gboolean is_remote_buffer;
} SynthStream;

struct SynthProgram {
  SynthProgramType type;
  guint id;
  const char *name; /* of the compute set, for an OnTileExecute; may be NULL */
  guint ipu;
  GPtrArray *children;
  GPtrArray *reads; /* SynthTensor */
  GPtrArray *writes;
  guint debug_id;

  /* Leaves that take time. NULL stands for zeros. */
  guint32 *cycles_by_tile;
  guint32 *estimated_cycles_by_tile;
  guint32 *sent_bytes_by_tile;
  guint32 *received_bytes_by_tile;
  guint32 *code_bytes_by_tile;
  gboolean spares_io_tiles; /* its sync leaves the I/O tiles to their copies */
  gboolean waits_for_host;

  /* OnTileExecute */
  guint compute_set;
  guint compute_set_debug_id;
  SynthVertexType vertex_type;
  guint64 flops;

  /* Repeat: the count. IfElse: takes its first branch in `iterations` rounds of the loop, from `first_iteration`. */
  guint first_iteration;
  guint iterations;

  guint function;   /* Call */
  GArray *streams;  /* StreamCopyMid: SynthStream */
  guint first_tile; /* Sans and SyncAns: the tiles of each IPU that take no part, half open */
  guint end_tile;
};

/* A row of depth_first_steps. */
typedef struct {
  SynthProgram *program;
  int parent_step; /* -1 for the root */
} SynthLivenessStep;

/* The children of the switch on which a run starts. */
typedef enum { SYNTH_ENTRY_LOAD, SYNTH_ENTRY_TRAIN, SYNTH_ENTRY_SAVE } SynthEntry;

typedef struct {
  SynthSettings settings;
  const SynthChip *chip;
  guint tiles;         /* per IPU */
  guint compute_tiles; /* the first tiles of each IPU; the others are I/O tiles */
  guint ipus;          /* per replica */
  guint element_bytes;

  GStringChunk *strings;
  GPtrArray *operations;
  GPtrArray *tensors;
  GPtrArray *programs; /* by id, once synth_model_number_programs() has run */
  GPtrArray *compute_sets;
  GPtrArray *functions;
  SynthProgram *root;
  guint copies; /* the counter in names such as copy79_ */

  GArray *liveness_steps; /* SynthLivenessStep */
  GPtrArray *eq_classes;  /* a tensor of each class, from class 1 on */
  guint vars_per_replica;
} SynthModel;

SynthModel *synth_model_new(const SynthSettings *settings);
void synth_model_free(SynthModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SynthModel, synth_model_free)

/* A string that lives as long as the model. */
const char *synth_model_format(SynthModel *model, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Pipeline stages lie on the IPUs in snake order. */
guint synth_model_ipu_of_stage(const SynthModel *model, guint stage);

/* Adds a tensor that has no bytes yet. `name` is not copied. */
SynthTensor *synth_model_add_tensor(SynthModel *model, const char *name, guint ipu, SynthTensorFlags flags);

/* Adds a program, as the last child of `parent` unless that is NULL. `name` is not copied. */
SynthProgram *synth_model_add_program(SynthModel *model, SynthProgram *parent, SynthProgramType type, guint ipu,
                                      const char *name);

/* Gives ids in depth-first order: the control program, then the functions. */
void synth_model_number_programs(SynthModel *model);

/* The tensors on `ipu`, in the order in which they were made. Free with g_ptr_array_unref(). */
GPtrArray *synth_model_tensors_on_ipu(const SynthModel *model, guint ipu);

/* The length of the program's `*_by_tile` arrays. */
guint synth_program_tiles(const SynthModel *model, const SynthProgram *program);

/* The part of one of the program's arrays that covers `ipu`, or NULL when it has none. */
const guint32 *synth_program_values_on_ipu(const SynthModel *model, const SynthProgram *program, const guint32 *by_tile,
                                           guint ipu);

/* Adds the control code of the program and its children to an array with an entry per IPU. */
void synth_program_add_control_code(const SynthModel *model, const SynthProgram *program, guint32 *bytes_by_ipu);

/* "half" or "float". */
const char *synth_element_type(guint element_bytes);
