#include "pva/model/debug/debug.h"

#include "pva/model/reader.h"

PVA_DEFINE_READER_PART(PvaDebug, debug, PVA_HAS_DEBUG, N_("Reading debug information"))

struct json_object *pva_report_read_context(PvaReport *report, guint32 context, GError **error) {
  const PvaDebug *debug = pva_report_debug(report, error);
  if (!debug)
    return NULL;
  if (pva_debug_has(debug, context) && pva_report_reader(report)->read_context)
    return pva_report_reader(report)->read_context(report, context, error);
  pva_fail(error, PVA_ERROR_NOT_RECORDED, _("The debug information has no details of context %u."), context);
  return NULL;
}

static const char *text_of(const PvaDebug *debug, guint32 id) {
  return id ? pva_strings_get(debug->strings, id) : NULL;
}

PvaContext pva_debug_get(const PvaDebug *debug, guint32 context) {
  if (!pva_debug_has(debug, context))
    return (PvaContext){0};
  const PvaContextKind *kind = &g_array_index(debug->kinds, PvaContextKind, debug->kind[context]);

  return (PvaContext){
      .parent = debug->parent[context],
      .origin = kind->origin == context ? 0 : kind->origin,
      .layer = g_array_index(debug->layers, PvaLayer, kind->layer).name,
      .category = text_of(debug, kind->category),
      .name = text_of(debug, debug->name[context]),
      .op_name = text_of(debug, kind->op_name),
      .op_type = text_of(debug, kind->op_type),
      .scope = text_of(debug, kind->scope),
      .element_type = text_of(debug, kind->element_type),
      .shape = text_of(debug, kind->shape),
      .file = text_of(debug, kind->file),
      .function = text_of(debug, kind->function),
      .line = kind->line,
      .is_discarded = kind->is_discarded != 0,
      .offset = (gint64)kind->offset_high << 32 | debug->offset_low[context],
  };
}

const char *pva_debug_title(const PvaDebug *debug, guint32 context) {
  PvaContext found = pva_debug_get(debug, context);
  const char *titles[] = {found.op_name, found.name, found.op_type};
  for (guint i = 0; i < G_N_ELEMENTS(titles); i++)
    if (titles[i])
      return titles[i];
  return _("(unnamed)");
}

guint32 pva_debug_maker(const PvaDebug *debug, guint32 context) {
  PvaContext found = pva_debug_get(debug, context);
  return found.parent && g_strcmp0(found.category, "buffer") == 0 ? found.parent : context;
}

guint32 pva_debug_find_layer(const PvaDebug *debug, const char *name) {
  for (guint i = 0; debug && i < debug->layers->len; i++)
    if (g_strcmp0(g_array_index(debug->layers, PvaLayer, i).name, name) == 0)
      return i;
  return PVA_NONE;
}

guint32 pva_debug_nearest_in(const PvaDebug *debug, guint32 context, guint32 layer) {
  for (; pva_debug_has(debug, context); context = debug->parent[context])
    if (pva_debug_layer(debug, context) == layer)
      return context;
  return 0;
}
