#include "pva/analysis/plan/request.h"

#define MAX_NUMBER (1 << 24)
#define DEFAULT_PIECES 2

PvaPlanRequest pva_plan_request_given;

#define GIVEN(field) &pva_plan_request_given.field

const GOptionEntry pva_plan_options[] = {
    {"recompute", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, GIVEN(recompute),
     N_("Keep only the inputs of each such scope, and compute the rest again"), "SCOPE"},
    {"micro-batches", 0, 0, G_OPTION_ARG_INT, GIVEN(micro_batches), N_("Run the batch in N parts"), "N"},
    {"batch", 0, 0, G_OPTION_ARG_INT, GIVEN(batch), N_("Use a batch of N on each device"), "N"},
    {"split", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, GIVEN(split), N_("Compute a scope in pieces"), "SCOPE"},
    {"pieces", 0, 0, G_OPTION_ARG_INT, GIVEN(pieces), N_("How many pieces; 2 unless given"), "N"},
    {"donate", 0, 0, G_OPTION_ARG_NONE, GIVEN(donate), N_("Let results overwrite the arguments that they replace")},
    {"half", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, GIVEN(half), N_("Compute a scope in 16 bits"), "SCOPE"},
    {"offload", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, GIVEN(offload),
     N_("Keep a scope’s activations on the host; with “optimiser”, that one’s state"), "SCOPE"},
    {"shard", 0, 0, G_OPTION_ARG_INT, GIVEN(shard), N_("Divide the optimiser’s state among N replicas"), "N"},
    {"spread", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, GIVEN(spread), N_("Map a tensor evenly over its IPU"), "NAME"},
    {"no-padding", 0, 0, G_OPTION_ARG_NONE, GIVEN(no_padding), N_("Remove the padding of layouts")},
    {"no-profiler", 0, 0, G_OPTION_ARG_NONE, GIVEN(no_profiler), N_("Turn the profiler off")},
    {"fit", 0, 0, G_OPTION_ARG_NONE, GIVEN(fit), N_("Add the changes that make it fit at the least cost")},
    {"stages", 0, 0, G_OPTION_ARG_STRING, GIVEN(stages),
     N_("Split the layers into a pipeline of N stages; with “least”, as few as fit"), "N"},
    {"assume-batch", 0, 0, G_OPTION_ARG_INT, GIVEN(assumed_batch), N_("The report’s batch, where the guess is wrong"),
     "N"},
    {"role", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, GIVEN(roles), N_("The role of tensors, where the guess is wrong"),
     "NAME=ROLE"},
    {NULL},
};

void pva_plan_request_clear(PvaPlanRequest *request) {
  GStrv lists[] = {request->recompute, request->half,   request->split,
                   request->offload,   request->spread, request->roles};
  for (guint i = 0; i < G_N_ELEMENTS(lists); i++)
    g_strfreev(lists[i]);
  g_free(request->stages);
  *request = (PvaPlanRequest){0};
}

gboolean pva_plan_request_parse(PvaPlanRequest *request, const char *flags, GError **error) {
  g_autofree char *line = g_strconcat("plan ", flags, NULL);
  g_auto(GStrv) words = NULL;
  GOptionEntry options[G_N_ELEMENTS(pva_plan_options)];
  for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
    options[i] = pva_plan_options[i];
    if (options[i].arg_data)
      options[i].arg_data = (char *)request + ((char *)options[i].arg_data - (char *)&pva_plan_request_given);
  }
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_set_help_enabled(context, FALSE);
  g_option_context_add_main_entries(context, options, NULL);
  if (!g_shell_parse_argv(line, NULL, &words, error) || !g_option_context_parse_strv(context, &words, error))
    return FALSE;
  return !words[1] || pva_fail(error, PVA_ERROR_USAGE, _("“%s” is no flag of a plan."), words[1]);
}

static void add(GArray *changes, PvaAdviceKind kind, const char *subject, gint64 number) {
  g_array_append_vals(changes, &(PvaPlanChange){kind, subject, number}, 1);
}

static void add_each(GArray *changes, PvaAdviceKind kind, GStrv subjects, gint64 number) {
  for (guint i = 0; subjects && subjects[i]; i++) {
    guint first = 0;
    while (!g_str_equal(subjects[first], subjects[i]))
      first++;
    if (first == i)
      add(changes, kind, subjects[i], number);
  }
}

GArray *pva_plan_request_changes(const PvaPlanRequest *request, GError **error) {
  const PvaProperty numbers[] = {{"--micro-batches", request->micro_batches},
                                 {"--pieces", request->pieces},
                                 {"--shard", request->shard},
                                 {"--batch", request->batch},
                                 {"--assume-batch", request->assumed_batch}};
  for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
    if (numbers[i].value < 0 || numbers[i].value > MAX_NUMBER) {
      pva_fail(error, PVA_ERROR_USAGE, _("%s takes a number from 1 to %d."), numbers[i].name, MAX_NUMBER);
      return NULL;
    }
  }
  if (request->pieces && !request->split) {
    pva_fail(error, PVA_ERROR_USAGE, _("--pieces needs --split."));
    return NULL;
  }
  GArray *changes = g_array_new(FALSE, FALSE, sizeof(PvaPlanChange));
  if (request->no_profiler)
    add(changes, PVA_ADVICE_PROFILER, NULL, 0);
  if (request->donate)
    add(changes, PVA_ADVICE_DONATE, NULL, 0);
  if (request->no_padding)
    add(changes, PVA_ADVICE_PADDING, NULL, 0);
  add_each(changes, PVA_ADVICE_SPREAD, request->spread, 0);
  if (request->batch)
    add(changes, PVA_ADVICE_BATCH, NULL, request->batch);
  if (request->micro_batches > 1)
    add(changes, PVA_ADVICE_MICRO_BATCH, NULL, request->micro_batches);
  add_each(changes, PVA_ADVICE_RECOMPUTE, request->recompute, 0);
  add_each(changes, PVA_ADVICE_SPLIT, request->split, request->pieces ? request->pieces : DEFAULT_PIECES);
  if (request->shard > 1)
    add(changes, PVA_ADVICE_SHARD, NULL, request->shard);
  add_each(changes, PVA_ADVICE_OFFLOAD, request->offload, 0);
  add_each(changes, PVA_ADVICE_HALVE, request->half, 0);
  return changes;
}

static void append_flag(GString *flags, const char *name, const char *text, gint64 number) {
  g_string_append_printf(flags, flags->len ? " --%s" : "--%s", name);
  gboolean is_plain = text && *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_/.,=")];
  g_autofree char *quoted = text && !is_plain ? g_shell_quote(text) : NULL;
  if (text)
    g_string_append_printf(flags, " %s", quoted ? quoted : text);
  else if (number)
    g_string_append_printf(flags, " %" G_GINT64_FORMAT, number);
}

void pva_plan_change_append_flags(const PvaPlanChange *change, GString *flags) {
  static const char *const names[PVA_ADVICE_BALANCE] = {
      [PVA_ADVICE_PROFILER] = "no-profiler", [PVA_ADVICE_DONATE] = "donate", [PVA_ADVICE_PADDING] = "no-padding",
      [PVA_ADVICE_SPREAD] = "spread",        [PVA_ADVICE_BATCH] = "batch",   [PVA_ADVICE_MICRO_BATCH] = "micro-batches",
      [PVA_ADVICE_RECOMPUTE] = "recompute",  [PVA_ADVICE_SPLIT] = "split",   [PVA_ADVICE_SHARD] = "shard",
      [PVA_ADVICE_OFFLOAD] = "offload",      [PVA_ADVICE_HALVE] = "half",
  };
  append_flag(flags, names[change->kind], change->subject, change->number);
  if (change->kind == PVA_ADVICE_SPLIT)
    append_flag(flags, "pieces", NULL, change->number);
}

void pva_plan_request_append_corrections(const PvaPlanRequest *request, GString *flags) {
  if (request->assumed_batch)
    append_flag(flags, "assume-batch", NULL, request->assumed_batch);
  for (guint i = 0; request->roles && request->roles[i]; i++)
    append_flag(flags, "role", request->roles[i], 0);
}
