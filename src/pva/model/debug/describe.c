#include "pva/model/debug/describe.h"

#include "pva/io/json-file.h"

#define MAX_CALLS 40
#define MAX_FACTS_PER_CONTEXT 80
#define MAX_VALUE_CHARACTERS 2000

const char *const pva_source_arguments[] = {"Python", "source", "source_stack", "Call stack", NULL};

const char *pva_debug_shape(const PvaDebug *debug, guint32 context) {
  PvaContext found = pva_debug_get(debug, context);
  return found.shape ? found.shape : pva_debug_get(debug, found.origin).shape;
}

const char *pva_debug_type(const PvaDebug *debug, guint32 context) {
  PvaContext found = pva_debug_get(debug, context);
  return found.element_type ? found.element_type : pva_debug_get(debug, found.origin).element_type;
}

static gboolean is_in_any(const char *file, const char *const *folders) {
  for (; *folders; folders++)
    for (const char *found = file; (found = strstr(found, *folders)); found++)
      if (found == file || found[-1] == '/')
        return TRUE;
  return FALSE;
}

/* People keep their Python under folders such as "tensorflow/", so there a framework's name alone says nothing. */
PvaFileOwner pva_file_owner(const char *file) {
  static const char *const compiled[] = {
      "poplibs/", "poplar/core/", "poplar/lib/", "include/poplar/", "poplin/",   "popops/",     "popnn/",
      "poprand/", "poputil/",     "popsparse/",  "willow/",         "poptorch/", "tensorflow/", NULL};
  static const char *const python[] = {"jax/_src/", "tensorflow/python/", NULL};
  static const char *const frameworks[] = {"torch/", "poptorch/", "popart/", "popxl/", "tensorflow/", "jax/", NULL};
  gboolean is_python = g_str_has_suffix(file, ".py");
  const char *package = strstr(file, "site-packages/");
  package = package ? package : strstr(file, "dist-packages/");
  /* PyTorch's profiler leaves out the folder of the packages. */
  if (is_in_any(file, is_python ? python : compiled) || g_str_has_prefix(file, "torch/"))
    return PVA_OWNER_LIBRARY;
  for (guint i = 0; package && frameworks[i]; i++)
    if (g_str_has_prefix(strchr(package, '/') + 1, frameworks[i]))
      return PVA_OWNER_LIBRARY;
  return package ? PVA_OWNER_PACKAGE : PVA_OWNER_USER;
}

guint32 pva_debug_source_context(const PvaDebug *debug, guint32 context) {
  guint32 in_package = 0;
  for (; context; context = pva_debug_parent(debug, context)) {
    const char *file = pva_debug_get(debug, context).file;
    PvaFileOwner owner = file ? pva_file_owner(file) : PVA_OWNER_LIBRARY;
    if (owner == PVA_OWNER_USER)
      return context;
    in_package = owner == PVA_OWNER_PACKAGE ? context : in_package;
  }
  return in_package;
}

const char *pva_debug_source(const PvaDebug *debug, guint32 context, PvaText *buffer) {
  PvaContext found = pva_debug_get(debug, pva_debug_source_context(debug, context));
  return found.file ? pva_source_text(found.file, found.line, buffer) : NULL;
}

const char *pva_source_text(const char *file, guint32 line, PvaText *buffer) {
  const char *slash = strrchr(file, '/');
  const char *name = slash ? slash + 1 : file;
  while (strlen(name) >= sizeof buffer->text - sizeof ":4294967295")
    name += MAX(strlen(name) / 2, 1);
  while ((*name & 0xC0) == 0x80)
    name++;
  if (line)
    g_snprintf(buffer->text, sizeof buffer->text, "%s:%u", name, line);
  else
    g_strlcpy(buffer->text, name, sizeof buffer->text);
  return buffer->text;
}

const char *pva_explain_library_source(void) {
  return _("Not recorded: a library made this, and did not note which of your lines called it.");
}

const char *pva_debug_scope(const PvaDebug *debug, guint32 context) {
  const char *plain = NULL;
  for (; context; context = pva_debug_parent(debug, context)) {
    PvaContext found = pva_debug_get(debug, context);
    if (found.scope)
      return found.scope;
    const char *name = found.op_name ? found.op_name : found.name;
    if (name && strchr(name, '/'))
      return name;
    if (!plain && name && found.parent == 0 && !found.shape && !found.function)
      plain = name;
  }
  return plain;
}

gboolean pva_debug_is_origin_key(const char *key) {
  return (pva_text_matches(key, "clone") || pva_text_matches(key, "origin")) && !pva_text_matches(key, "method");
}

typedef struct {
  const PvaDebug *debug;
  PvaFacts *facts;
  guint32 subject;
  guint end; /* no more keys are added once there are this many facts */
} Writer;

static json_object *member(json_object *object, const char *key) {
  return json_object_is_type(object, json_type_object) ? json_object_object_get(object, key) : NULL;
}

static void add_link(const Writer *writer, const char *label, guint32 context) {
  pva_facts_text(writer->facts, label, pva_debug_title(writer->debug, context))->link = PVA_LINK(CONTEXT, context);
}

/* PopART lists contexts in a text such as "[12,15]". */
static void add_links(const Writer *writer, const char *label, const char *list) {
  g_auto(GStrv) ids = g_strsplit_set(list, "[,]", MAX_FACTS_PER_CONTEXT);
  for (GStrv id = ids; *id && writer->facts->facts->len < writer->end; id++) {
    guint64 context;
    if (g_ascii_string_to_unsigned(*id, 10, 1, G_MAXINT32, &context, NULL) && pva_debug_has(writer->debug, context))
      add_link(writer, label, context);
  }
}

/* An object is flattened to "args.A", except a tensor, which reads better as "float [2, 3]". */
static void add_value(const Writer *writer, const char *label, json_object *value) {
  if (writer->facts->facts->len >= writer->end)
    return;
  json_object *shape = member(value, "shape");
  json_object *type = member(value, "type");
  gint64 number = json_object_is_type(value, json_type_int) ? json_object_get_int64(value) : 0;
  if (shape && type && json_object_object_length(value) == 2) {
    g_autofree char *shape_text = pva_json_to_text(shape);
    g_autofree char *type_text = pva_json_to_text(type);
    pva_facts_printf(writer->facts, label, "%s %s", type_text, shape_text);
  } else if (json_object_is_type(value, json_type_object)) {
    json_object_object_foreach(value, key, inner) {
      g_autofree char *inner_label = g_strdup_printf("%.200s.%.200s", label, key);
      add_value(writer, inner_label, inner);
    }
  } else if (json_object_is_type(value, json_type_string) && g_str_equal(label, "replacedDebugContextIds")) {
    add_links(writer, _("Replaces"), json_object_get_string(value));
  } else if (json_object_is_type(value, json_type_string) && g_str_equal(label, "outlinedDebugContextIds")) {
    add_links(writer, _("Runs in its function"), json_object_get_string(value));
  } else if (number > 0 && number < PVA_NONE && pva_debug_has(writer->debug, number) &&
             (pva_debug_is_origin_key(label) || pva_text_matches(label, "context") ||
              pva_text_matches(label, "debugId") || pva_text_matches(label, "debug_id"))) {
    add_link(writer, label, number);
  } else {
    g_autofree char *text = pva_json_to_text(value);
    gboolean is_long = g_utf8_strlen(text, -1) > MAX_VALUE_CHARACTERS;
    if (is_long)
      *g_utf8_offset_to_pointer(text, MAX_VALUE_CHARACTERS) = 0;
    if (*text)
      pva_facts_printf(writer->facts, label, "%s%s", text, is_long ? "…" : "")->link =
          g_str_equal(label, "stack") ? PVA_LINK(SOURCE, writer->subject) : PVA_NO_LINK;
  }
}

/* Whether the key only repeats what is shown already. TensorFlow's `users` holds the instruction's own name. */
static gboolean is_shown_already(const PvaContext *context, const char *key, json_object *value) {
  static const char *const keys[] = {"id",    "parentId",   "layer",      "name", "location",
                                     "shape", "sourcefile", "sourceline", NULL};
  if (g_strv_contains(keys, key) || (g_str_equal(key, "users") && g_str_equal(context->layer, "hloinstruction")))
    return TRUE;
  if (json_object_is_type(value, json_type_int))
    return context->origin && json_object_get_int64(value) == context->origin && pva_debug_is_origin_key(key);
  const char *text = json_object_is_type(value, json_type_string) ? json_object_get_string(value) : NULL;
  return text && (g_strcmp0(text, context->element_type) == 0 || g_strcmp0(text, context->op_type) == 0 ||
                  g_strcmp0(text, context->op_name) == 0);
}

static void add_keys(PvaReport *report, Writer *writer, guint32 id) {
  PvaContext context = pva_debug_get(writer->debug, id);
  g_autoptr(GError) error = NULL;
  g_autoptr(json_object) keys = pva_report_read_context(report, id, &error);
  if (error && !g_error_matches(error, PVA_ERROR, PVA_ERROR_NOT_RECORDED))
    pva_facts_text(writer->facts, NULL, error->message)->ink = PVA_INK_WARNING;
  if (!json_object_is_type(keys, json_type_object))
    return;
  writer->end = writer->facts->facts->len + MAX_FACTS_PER_CONTEXT;
  json_object_object_foreach(keys, key, value) {
    if (!is_shown_already(&context, key, value))
      add_value(writer, key, value);
  }
  if (writer->facts->facts->len >= writer->end)
    pva_facts_text(writer->facts, NULL, _("Any further keys are left out."));
}

static void add_text(PvaFacts *facts, const char *label, const char *text) {
  if (text)
    pva_facts_text(facts, label, text);
}

/* The link is to the source of `subject`, whose call stack holds the location. */
static void add_location(const Writer *writer, const char *label, guint32 id, guint32 subject) {
  PvaContext context = pva_debug_get(writer->debug, id);
  if (!context.file && !context.line)
    return;
  g_autoptr(GString) text = g_string_new(context.file ? context.file : _("(unnamed file)"));
  if (context.line)
    g_string_append_printf(text, ":%u", context.line);
  if (context.function)
    g_string_append_printf(text, " (%s)", context.function);
  pva_facts_text(writer->facts, label, text->str)->link = context.file ? PVA_LINK(SOURCE, subject) : PVA_NO_LINK;
}

static void add_source(const Writer *writer, guint32 id) {
  guint32 source = pva_debug_source_context(writer->debug, id);
  gboolean has_file = pva_debug_get(writer->debug, id).file != NULL;
  if (source || !has_file)
    add_location(writer, _("Source line"), source ? source : id, id);
  else
    pva_facts_text(writer->facts, _("Source line"), pva_explain_library_source());
  if (source != id && (source || has_file))
    add_location(writer, _("Made at"), id, id);
}

static void add_tensor(const Writer *writer, guint32 id) {
  add_text(writer->facts, _("Shape"), pva_debug_shape(writer->debug, id));
  add_text(writer->facts, _("Element type"), pva_debug_type(writer->debug, id));
}

static void add_subject(PvaReport *report, Writer *writer, guint32 id) {
  PvaContext context = pva_debug_get(writer->debug, id);
  add_tensor(writer, id);
  add_source(writer, id);
  add_text(writer->facts, _("Scope"), context.scope);
  add_text(writer->facts, _("Operation"), context.op_type);
  add_text(writer->facts, _("Layer"), context.layer);
  add_keys(report, writer, id);
  if (!context.origin)
    return;
  pva_facts_heading(writer->facts, _("Cloned from"));
  add_link(writer, _("Original"), context.origin);
  add_tensor(writer, context.origin);
  add_location(writer, _("Source line"), pva_debug_source_context(writer->debug, context.origin), context.origin);
}

static void add_calls(PvaReport *report, Writer *writer, guint32 id) {
  for (guint n = 1; (id = pva_debug_parent(writer->debug, id)); n++) {
    if (n > MAX_CALLS) {
      add_link(writer, _("Further callers"), id);
      return;
    }
    PvaContext call = pva_debug_get(writer->debug, id);
    const char *title = pva_debug_title(writer->debug, id);
    if (g_str_equal(call.layer, "scope") && !call.op_type && !call.file && !call.parent) {
      add_link(writer, _("Scope"), id);
      return;
    }
    /* Translators: the number of a call in a chain, the function or operation, and the layer of software. */
    pva_facts_heading(writer->facts, _("Caller %u: %s (%s)"), n, call.op_type ? call.op_type : title, call.layer);
    add_link(writer, _("Name"), id);
    add_tensor(writer, id);
    add_location(writer, _("Called at"), id, id);
    add_keys(report, writer, id);
  }
}

static void describe(PvaReport *report, guint32 context, PvaFacts *facts, gboolean is_titled) {
  g_autoptr(GError) error = NULL;
  Writer writer = {pva_report_debug(report, &error), facts, context};
  gboolean exists = pva_debug_has(writer.debug, context);
  pva_facts_heading(facts, "%s", is_titled && exists ? pva_debug_title(writer.debug, context) : _("Debug information"));
  if (exists) {
    add_subject(report, &writer, context);
    add_calls(report, &writer, context);
  } else if (!writer.debug) {
    pva_facts_text(facts, NULL, error->message);
  } else if (context == 0) {
    pva_facts_text(facts, NULL, _("None: the compiler made this itself."));
  } else {
    pva_facts_text(facts, NULL,
                   writer.debug->is_cut_off ? _("None: the debug file was cut off before this was written.")
                                            : _("None: the debug file does not list this. It may be of another run."));
  }
}

void pva_debug_describe(PvaReport *report, guint32 context, PvaFacts *facts) {
  if (pva_overview_concerns(pva_report_overview(report), PVA_HAS_DEBUG))
    describe(report, context, facts, FALSE);
}

PvaFacts *pva_debug_details(PvaReport *report, guint32 context) {
  PvaFacts *facts = pva_facts_new();
  describe(report, context, facts, TRUE);
  return facts;
}
