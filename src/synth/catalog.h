/* The fixed vocabularies of a report: program types, variable categories, vertex types and kinds of operation. */
#pragma once

#include <glib.h>

typedef enum {
  SYNTH_SEQUENCE,
  SYNTH_ON_TILE_EXECUTE,
  SYNTH_REPEAT,
  SYNTH_REPEAT_WHILE,
  SYNTH_ON_TILE_SWITCH,
  SYNTH_ON_EVERY_TILE_SWITCH,
  SYNTH_IF_ELSE,
  SYNTH_DO_EXCHANGE,
  SYNTH_GLOBAL_EXCHANGE,
  SYNTH_STREAM_COPY_BEGIN,
  SYNTH_STREAM_COPY_MID,
  SYNTH_STREAM_COPY_END,
  SYNTH_WRITE_UNDEF,
  SYNTH_SYNC,
  SYNTH_SET_LOCAL_CONSENSUS,
  SYNTH_SET_LOCAL_CONSENSUS_FROM_VAR,
  SYNTH_GET_GLOBAL_CONSENSUS,
  SYNTH_SANS,
  SYNTH_CALL,
  SYNTH_SYNC_ANS,
  SYNTH_CODE_COPY,
  SYNTH_BLOCK,
  SYNTH_N_PROGRAM_TYPES,
} SynthProgramType;

typedef struct {
  const char *name;
  const char *table; /* as program_types names it, or NULL */
  guint variant;     /* its id in program_types */
  guint control_code_bytes;
} SynthProgramTypeInfo;

extern const SynthProgramTypeInfo synth_program_types[SYNTH_N_PROGRAM_TYPES];

/* Ids in var_categories. Only those in use are named. */
typedef enum {
  SYNTH_CATEGORY_VARIABLE = 0,
  SYNTH_CATEGORY_CONTROL_ID = 2,
  SYNTH_CATEGORY_MESSAGE = 3,
  SYNTH_CATEGORY_CONSTANT = 8,
  SYNTH_CATEGORY_HOST_PACKET_HEADER = 9,
  SYNTH_CATEGORY_STACK = 11,
  SYNTH_CATEGORY_VERTEX_STATE = 12,
  SYNTH_CATEGORY_CONTROL_CODE = 17,
  SYNTH_CATEGORY_VERTEX_CODE = 18,
  SYNTH_CATEGORY_INTERNAL_EXCHANGE_CODE = 19,
  SYNTH_CATEGORY_HOST_EXCHANGE_CODE = 20,
  SYNTH_CATEGORY_GLOBAL_EXCHANGE_CODE = 21,
  SYNTH_CATEGORY_INSTRUMENTATION = 22,
  SYNTH_N_CATEGORIES = 27,
} SynthCategory;

typedef struct {
  const char *name;
  const char *description;
} SynthCategoryInfo;

extern const SynthCategoryInfo synth_categories[SYNTH_N_CATEGORIES];

typedef enum {
  SYNTH_VERTEX_COPY,
  SYNTH_VERTEX_DUMP,
  SYNTH_VERTEX_CONVOLVE,
  SYNTH_VERTEX_REDUCE,
  SYNTH_VERTEX_NORMALISE,
  SYNTH_VERTEX_NON_LINEARITY,
  SYNTH_VERTEX_SCALED_ADD,
  SYNTH_VERTEX_SLICE,
  SYNTH_N_VERTEX_TYPES,
} SynthVertexType;

typedef struct {
  const char *name;
  const char *element_types; /* a template argument list in which each % is the precision, or NULL */
  const char *source;
  guint code_bytes;
  guint data_bytes; /* of one instance */
  guint edges;      /* of one instance, at 4 bytes each */
  guint instances_per_tile;
} SynthVertexTypeInfo;

extern const SynthVertexTypeInfo synth_vertex_types[SYNTH_N_VERTEX_TYPES];

/* The full name, such as "popnn::NonLinearity1D<half>". Free with g_free(). */
char *synth_vertex_type_name(SynthVertexType type, const char *precision);

typedef enum {
  SYNTH_OP_PARAMETER,
  SYNTH_OP_RECEIVE,
  SYNTH_OP_GATHER,
  SYNTH_OP_MATMUL,
  SYNTH_OP_NORM,
  SYNTH_OP_SOFTMAX,
  SYNTH_OP_GELU,
  SYNTH_OP_COPY,
  SYNTH_OP_UPDATE,
  SYNTH_OP_REDUCE,
  SYNTH_N_OPERATION_KINDS,
} SynthOperationKind;

typedef struct {
  const char *hlo_opcode;
  const char *tensorflow_type;
  const char *onnx_type;
  const char *torch_type;
  const char *poplibs_api;
  const char *poplibs_file;
  const char *compute_set; /* what follows the operation's name, or NULL when it computes nothing */
  SynthVertexType vertex_type;
  gboolean exchanges; /* whether an exchange precedes the compute set */
  guint flops_per_element;
} SynthOperationKindInfo;

extern const SynthOperationKindInfo synth_operation_kinds[SYNTH_N_OPERATION_KINDS];
