/* One instruction of a protobuf, spelled as HLO text spells it. */
#pragma once

#include "hlo.pb-c.h"
#include "pva/formats/xla/hlo/module.h"

/* Adds it with its metadata and attributes, but not its operands or calls. FALSE when its shape is damaged. */
gboolean hlo_proto_add_instruction(HloModule *module, const Pb__Instruction *instruction, const Pb__Module *in);
/* Appends "{1,0}". */
void hlo_proto_append_list(GString *text, const int64_t *values, gsize n_values);

static inline void hlo_proto_free(gpointer message) {
  protobuf_c_message_free_unpacked(message, NULL);
}
/* Declares a message that is unpacked from `bytes` and freed at the end of its scope. NULL when they are damaged. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define HLO_UNPACK(Type, name, descriptor, bytes)                                                                      \
  g_autoptr(Type) name = (Type *)protobuf_c_message_unpack(&(descriptor), NULL, (bytes).len, (bytes).data)
/* NOLINTEND(bugprone-macro-parentheses) */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pb__File, hlo_proto_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pb__Module, hlo_proto_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pb__Computation, hlo_proto_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pb__Shape, hlo_proto_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pb__Literal, hlo_proto_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pb__Assignment, hlo_proto_free)
