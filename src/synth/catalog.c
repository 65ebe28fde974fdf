#include "synth/catalog.h"

const SynthProgramTypeInfo synth_program_types[SYNTH_N_PROGRAM_TYPES] = {
    [SYNTH_SEQUENCE] = {"Sequence", NULL, 1, 0},
    [SYNTH_ON_TILE_EXECUTE] = {"OnTileExecute", "program_type_on_tile_execute", 2, 20},
    [SYNTH_REPEAT] = {"Repeat", "program_type_repeat", 3, 16},
    [SYNTH_REPEAT_WHILE] = {"RepeatWhile", NULL, 4, 20},
    [SYNTH_ON_TILE_SWITCH] = {"OnTileSwitch", NULL, 8, 28},
    [SYNTH_ON_EVERY_TILE_SWITCH] = {"OnEveryTileSwitch", NULL, 9, 28},
    [SYNTH_IF_ELSE] = {"IfElse", NULL, 10, 12},
    [SYNTH_DO_EXCHANGE] = {"DoExchange", "program_type_do_exchange", 11, 4},
    [SYNTH_GLOBAL_EXCHANGE] = {"GlobalExchange", "program_type_global_exchange", 13, 8},
    [SYNTH_STREAM_COPY_BEGIN] = {"StreamCopyBegin", NULL, 17, 4},
    /* Real files name a table that does not exist; the rows are in program_type_stream_copy_mid. */
    [SYNTH_STREAM_COPY_MID] = {"StreamCopyMid", "program_type_stream_copy", 18, 4},
    [SYNTH_STREAM_COPY_END] = {"StreamCopyEnd", NULL, 19, 4},
    [SYNTH_WRITE_UNDEF] = {"WriteUndef", NULL, 20, 0},
    [SYNTH_SYNC] = {"Sync", "program_type_sync", 25, 4},
    [SYNTH_SET_LOCAL_CONSENSUS] = {"SetLocalConsensus", NULL, 22, 4},
    [SYNTH_SET_LOCAL_CONSENSUS_FROM_VAR] = {"SetLocalConsensusFromVar", NULL, 23, 8},
    [SYNTH_GET_GLOBAL_CONSENSUS] = {"GetGlobalConsensus", NULL, 24, 8},
    [SYNTH_SANS] = {"Sans", "program_type_sans", 27, 4},
    [SYNTH_CALL] = {"Call", "program_type_call", 29, 8},
    [SYNTH_SYNC_ANS] = {"SyncAns", "program_type_sync_ans", 28, 4},
    [SYNTH_CODE_COPY] = {"CodeCopy", "program_type_code_copy", 30, 8},
    [SYNTH_BLOCK] = {"Block", NULL, 31, 24},
};

const SynthCategoryInfo synth_categories[SYNTH_N_CATEGORIES] = {
    {"variable", "The model's tensors"},
    {"multiple", "Several categories merged into one variable"},
    {"controlId", "Numbers that select a program or a sync"},
    {"message", "Buffers for exchange within an IPU"},
    {"hostMessage", "Buffers for exchange with the host"},
    {"globalMessage", "Buffers for exchange between IPUs"},
    {"rearrangement", "Copies of tensors in another layout"},
    {"outputEdge", "Vertex results that wait to be exchanged"},
    {"constant", "Values that the model fixes"},
    {"hostExchangePacketHeader", "Headers of packets to and from the host"},
    {"globalExchangePacketHeader", "Headers of packets between IPUs"},
    {"stack", "The threads' stacks"},
    {"vertexInstanceState", "The fixed-size part of each vertex"},
    {"copyDescriptor", "What copy vertices are to copy"},
    {"vectorListDescriptor", "Offsets and lengths of vector lists"},
    {"vertexFieldData", "The variable-size part of each vertex"},
    {"controlTable", "No longer used"},
    {"controlCode", "Instructions that step through the programs"},
    {"vertexCode", "Instructions of the codelets"},
    {"internalExchangeCode", "Instructions for exchange within an IPU"},
    {"hostExchangeCode", "Instructions for exchange with the host"},
    {"globalExchangeCode", "Instructions for exchange between IPUs"},
    {"instrumentationResults", "The profiler's counters"},
    {"dwarf", "Symbols for a debugger"},
    {"sharedCodeStorage", "No longer used"},
    {"sharedDataStorage", "No longer used"},
    {"sharedStructureState", "No longer used"},
};

const SynthVertexTypeInfo synth_vertex_types[SYNTH_N_VERTEX_TYPES] = {
    [SYNTH_VERTEX_COPY] = {"poplar_rt::DstStridedCopyDA32", NULL, "asm", 688, 4, 2, 6},
    [SYNTH_VERTEX_DUMP] = {"poplar_rt::InstrumentationDumpStep", NULL, "c++", 468, 12, 2, 1},
    [SYNTH_VERTEX_CONVOLVE] = {"poplin::ConvPartial1x1Out", "<%,%,true,false,16>", "asm", 5240, 28, 4, 1},
    [SYNTH_VERTEX_REDUCE] = {"popops::Reduce", "<popops::ReduceAdd,float,%,false>", "asm", 2916, 8, 2, 6},
    [SYNTH_VERTEX_NORMALISE] = {"popops::map::NormaliseAndScale", "<%>", "c++", 3480, 8, 4, 6},
    [SYNTH_VERTEX_NON_LINEARITY] = {"popnn::NonLinearity1D", "<%>", "asm", 2204, 4, 2, 1},
    [SYNTH_VERTEX_SCALED_ADD] = {"popops::ScaledAddSupervisor", "<%,float,float,true>", "asm", 1572, 4, 3, 1},
    [SYNTH_VERTEX_SLICE] = {"popops::MultiSlice", "<%>", "c++", 1328, 12, 3, 6},
};

char *synth_vertex_type_name(SynthVertexType type, const char *precision) {
  GString *name = g_string_new(synth_vertex_types[type].name);
  if (synth_vertex_types[type].element_types != NULL)
    g_string_append(name, synth_vertex_types[type].element_types);
  g_string_replace(name, "%", precision, 0);
  return g_string_free(name, FALSE);
}

const SynthOperationKindInfo synth_operation_kinds[SYNTH_N_OPERATION_KINDS] = {
    [SYNTH_OP_PARAMETER] = {"parameter", "VarHandleOp", "Init", "empty", "createMatMulInputRHS", "poplin/MatMul.cpp"},
    [SYNTH_OP_RECEIVE] = {"custom-call", "IpuInterCopy", "IpuCopy", "to", "createIpuCopy", "poputil/TileMapping.cpp"},
    [SYNTH_OP_GATHER] = {"gather", "GatherV2", "Gather", "embedding", "multiSlice", "popops/DynamicSlice.cpp",
                         "multiSlice", SYNTH_VERTEX_SLICE, TRUE, 0},
    [SYNTH_OP_MATMUL] = {"dot", "MatMul", "MatMul", "matmul", "matMul", "poplin/MatMul.cpp", "Conv_1/Convolve",
                         SYNTH_VERTEX_CONVOLVE, TRUE, 0},
    [SYNTH_OP_NORM] = {"custom-call", "PopnnGroupNorm", "GroupNormalization", "layer_norm", "groupNormalise",
                       "popnn/GroupNorm.cpp", "Norm/Whiten", SYNTH_VERTEX_NORMALISE, TRUE, 8},
    [SYNTH_OP_SOFTMAX] = {"custom-call", "Softmax", "Softmax", "softmax", "nonLinearity", "popnn/NonLinearity.cpp",
                          "SoftMax/Op/Exponent", SYNTH_VERTEX_NON_LINEARITY, FALSE, 5},
    [SYNTH_OP_GELU] = {"custom-call", "IpuGelu", "Gelu", "gelu", "nonLinearity", "popnn/NonLinearity.cpp",
                       "Nonlinearity", SYNTH_VERTEX_NON_LINEARITY, FALSE, 8},
    [SYNTH_OP_COPY] = {"copy", "Identity", "Identity", "clone", "duplicate", "poputil/Util.cpp", "OnTileCopy",
                       SYNTH_VERTEX_COPY, TRUE, 0},
    [SYNTH_OP_UPDATE] = {"add", "ResourceApplyMomentum", "SGD1VarUpdate", "add_", "scaledAddTo", "popops/ScaledAdd.cpp",
                         "AddTo", SYNTH_VERTEX_SCALED_ADD, FALSE, 2},
    [SYNTH_OP_REDUCE] = {"reduce", "Sum", "ReduceSum", "sum", "reduce", "popops/reduction/Reduction.cpp",
                         "ReduceOnTile/Reduce", SYNTH_VERTEX_REDUCE, TRUE, 1},
};
