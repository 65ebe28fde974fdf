#include "synth/liveness.h"

static void touch(SynthTensor *tensor, guint step, gboolean is_write) {
  if (tensor->flags & SYNTH_ALWAYS_LIVE)
    return;
  if (tensor->ranges->len > 0) {
    SynthRange *last = &g_array_index(tensor->ranges, SynthRange, tensor->ranges->len - 1);
    if (!is_write || (tensor->flags & SYNTH_CARRIED) || last->to_step >= step) {
      last->to_step = step + 1;
      return;
    }
  }
  SynthRange range = {step, step + 1};
  g_array_append_val(tensor->ranges, range);
}

static void walk(SynthModel *model, SynthProgram *program, int parent_step) {
  guint step = model->liveness_steps->len;
  SynthLivenessStep row = {program, parent_step};
  g_array_append_val(model->liveness_steps, row);
  for (guint i = 0; i < program->reads->len; i++)
    touch(program->reads->pdata[i], step, FALSE);
  for (guint i = 0; i < program->writes->len; i++)
    touch(program->writes->pdata[i], step, TRUE);

  if (program->type == SYNTH_CALL)
    walk(model, model->functions->pdata[program->function], step);
  for (guint i = 0; i < program->children->len; i++)
    walk(model, program->children->pdata[i], step);
}

void synth_analyse_liveness(SynthModel *model) {
  walk(model, model->root, -1);

  /* As in real files, more than one class is always live: here, one for what the compiler adds and one for the rest. */
  g_autoptr(GHashTable) classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < model->tensors->len; i++) {
    SynthTensor *tensor = model->tensors->pdata[i];
    g_autoptr(GString) signature = g_string_new(NULL);
    if (tensor->flags & SYNTH_ALWAYS_LIVE) {
      SynthRange whole = {0, model->liveness_steps->len};
      g_array_append_val(tensor->ranges, whole);
      g_string_append(signature, tensor->pool != NULL ? "runtime" : "model");
    }
    for (guint r = 0; r < tensor->ranges->len; r++) {
      const SynthRange *range = &g_array_index(tensor->ranges, SynthRange, r);
      g_string_append_printf(signature, " %u-%u", range->from_step, range->to_step);
    }

    tensor->eq_class = GPOINTER_TO_UINT(g_hash_table_lookup(classes, signature->str));
    if (tensor->eq_class == 0) {
      g_ptr_array_add(model->eq_classes, tensor);
      tensor->eq_class = model->eq_classes->len;
      g_hash_table_insert(classes, g_strdup(signature->str), GUINT_TO_POINTER(tensor->eq_class));
    }
  }
}

gboolean synth_tensors_interfere(const SynthTensor *a, const SynthTensor *b) {
  for (guint i = 0; i < a->ranges->len; i++) {
    const SynthRange *first = &g_array_index(a->ranges, SynthRange, i);
    for (guint j = 0; j < b->ranges->len; j++) {
      const SynthRange *second = &g_array_index(b->ranges, SynthRange, j);
      if (first->from_step < second->to_step && second->from_step < first->to_step)
        return TRUE;
    }
  }
  return FALSE;
}

gint64 *synth_live_bytes_by_step(const SynthModel *model, guint ipu, guint tile, const SynthTensor *except) {
  guint steps = model->liveness_steps->len;
  gint64 *bytes = g_new0(gint64, steps + 1);
  for (guint i = 0; i < model->tensors->len; i++) {
    const SynthTensor *tensor = model->tensors->pdata[i];
    for (guint r = 0; tensor->ipu == ipu && tensor != except && r < tensor->ranges->len; r++) {
      const SynthRange *range = &g_array_index(tensor->ranges, SynthRange, r);
      bytes[range->from_step] += tensor->bytes_by_tile[tile];
      bytes[range->to_step] -= tensor->bytes_by_tile[tile];
    }
  }
  for (guint step = 1; step < steps; step++)
    bytes[step] += bytes[step - 1];
  return bytes;
}
