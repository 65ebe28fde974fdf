#include "synth/files.h"

#include <json.h>

#include "synth/frameworks.h"

static json_object *add_section(json_object *parent, const char *name) {
  json_object *section = json_object_new_object();
  json_object_object_add(parent, name, section);
  return section;
}

static void add_number(json_object *parent, const char *name, guint number) {
  json_object_object_add(parent, name, json_object_new_int64(number));
}

static void add_text(json_object *parent, const char *name, const char *text) {
  json_object_object_add(parent, name, json_object_new_string(text));
}

/* Takes the reference to `root`. */
static gboolean write_json(json_object *root, int layout, GOutputStream *stream, GCancellable *cancellable,
                           GError **error) {
  g_autofree char *text = g_strconcat(json_object_to_json_string_ext(root, layout), "\n", NULL);
  json_object_put(root);
  return g_output_stream_write_all(stream, text, strlen(text), NULL, cancellable, error);
}

gboolean synth_write_framework_json(SynthModel *model, GOutputStream *stream, GCancellable *cancellable,
                                    GError **error) {
  json_object *root = json_object_new_object();
  json_object *system = add_section(root, "System Information");
  add_text(system, "Machine", "synthetic");
  add_text(system, "Nominal CPU frequency [GHz]", "2.0");
  add_number(system, "Number of total cpus", 1);
  add_text(system, "Operating system", "synthetic");
  add_text(system, "Operating system version", "synthetic");
  json_object *framework = add_section(root, "TensorFlow");
  add_text(framework, "Cluster", SYNTH_HLO_MODULE);
  add_text(framework, "Githash", "synthetic");
  if (model->ipus > 1)
    add_text(framework, "IpuSelectionOrder", "SNAKE");
  add_text(framework, "Version", "synthetic");
  return write_json(root, JSON_C_TO_STRING_PLAIN, stream, cancellable, error);
}

gboolean synth_write_app_json(SynthModel *model, GOutputStream *stream, GCancellable *cancellable, GError **error) {
  const SynthSettings *settings = &model->settings;
  json_object *root = json_object_new_object();
  json_object_object_add(root, "synthetic", json_object_new_boolean(TRUE));
  json_object *network = add_section(root, "model");
  add_text(network, "name", "transformer");
  add_number(network, "layers", settings->layers);
  add_number(network, "width", settings->width);
  add_number(network, "sequence_length", settings->width / 2);
  add_text(network, "precision", synth_element_type(model->element_bytes));
  json_object *training = add_section(root, "training");
  add_number(training, "micro_batch_size", settings->batch);
  add_number(training, "gradient_accumulation", settings->iterations);
  add_number(training, "replicas", settings->replicas);
  add_number(training, "seed", settings->seed);
  return write_json(root, JSON_C_TO_STRING_PRETTY, stream, cancellable, error);
}
