#include "synth/synth.h"

#include "synth/files.h"
#include "synth/liveness.h"
#include "synth/pipeline.h"
#include "synth/plants.h"
#include "synth/runtime.h"
#include "synth/tables.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

typedef gboolean (*WriteFunc)(SynthModel *model, GOutputStream *stream, GCancellable *cancellable, GError **error);

typedef struct {
  const char *name;
  gboolean is_wanted;
  WriteFunc write; /* NULL for the database */
  char *temporary_path;
} File;

/* With oom=1, the batch grows until the model no longer fits. */
static SynthModel *build_model(SynthSettings settings, GCancellable *cancellable, GError **error) {
  while (!g_cancellable_set_error_if_cancelled(cancellable, error)) {
    g_autoptr(SynthModel) model = synth_model_new(&settings);
    synth_build_pipeline(model);
    synth_add_runtime(model);
    synth_analyse_liveness(model);
    synth_apply_plants(model);
    if (!settings.oom || synth_first_ipu_overflows(model))
      return g_steal_pointer(&model);
    settings.batch += MAX(1, settings.batch / 4);
  }
  return NULL;
}

static gboolean write_database(SynthModel *model, const char *path, GCancellable *cancellable, GError **error) {
  g_autoptr(SynthDatabase) database = synth_database_new(path, cancellable);
  synth_write_metadata(model, database);
  synth_write_liveness(model, database);
  synth_write_memory(model, database);
  synth_write_compute_sets(model, database);
  synth_write_programs(model, database);
  if (model->settings.execution)
    synth_write_execution(model, database);
  return synth_database_finish(database, error);
}

static gboolean fail_with_errno(GError **error) {
  int number = errno;
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(number), g_strerror(number));
  return FALSE;
}

static gboolean write_file(SynthModel *model, const char *folder, File *file, GCancellable *cancellable,
                           GError **error) {
  g_autofree char *path = g_build_filename(folder, ".unfinished-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0)
    return fail_with_errno(error);
  g_close(descriptor, NULL);
  file->temporary_path = g_steal_pointer(&path);
  if (file->write == NULL)
    return write_database(model, file->temporary_path, cancellable, error);

  g_autoptr(GFile) location = g_file_new_for_path(file->temporary_path);
  g_autoptr(GFileOutputStream) stream = g_file_append_to(location, G_FILE_CREATE_NONE, cancellable, error);
  return stream != NULL && file->write(model, G_OUTPUT_STREAM(stream), cancellable, error) &&
         g_output_stream_close(G_OUTPUT_STREAM(stream), cancellable, error);
}

static gboolean publish_file(const char *folder, File *file, GError **error) {
  g_autofree char *path = g_build_filename(folder, file->name, NULL);
  if (g_rename(file->temporary_path, path) != 0)
    return fail_with_errno(error);
  g_clear_pointer(&file->temporary_path, g_free);
  return TRUE;
}

/* Returns the file that failed, or NULL. */
static const File *write_files(SynthModel *model, const char *folder, File *files, gsize count,
                               GCancellable *cancellable, GError **error) {
  for (gsize i = 0; i < count; i++) {
    if (files[i].is_wanted && !write_file(model, folder, &files[i], cancellable, error))
      return &files[i];
  }
  for (gsize i = 0; i < count; i++) {
    if (files[i].is_wanted && !publish_file(folder, &files[i], error))
      return &files[i];
  }
  return NULL;
}

gboolean synth_write_report(const char *folder, const char *settings, GCancellable *cancellable, GError **error) {
  SynthSettings parsed;
  if (!synth_settings_parse(&parsed, settings, error))
    return FALSE;
  g_autofree char *shown_folder = g_filename_display_name(folder);
  if (g_mkdir_with_parents(folder, 0777) != 0) {
    fail_with_errno(error);
    g_prefix_error(error, "Cannot make the folder %s: ", shown_folder);
    return FALSE;
  }
  g_autoptr(SynthModel) model = build_model(parsed, cancellable, error);
  if (model == NULL)
    return FALSE;

  File files[] = {
      {"debug.cbor", TRUE, synth_write_debug},
      {"framework.json", parsed.framework == SYNTH_TENSORFLOW, synth_write_framework_json},
      {"app.json", parsed.framework != SYNTH_NO_FRAMEWORK, synth_write_app_json},
      {"archive.a", parsed.archive, synth_write_archive},
      {"profile.pop", TRUE, NULL},
  };
  const File *failed = write_files(model, folder, files, G_N_ELEMENTS(files), cancellable, error);
  if (failed != NULL)
    g_prefix_error(error, "Cannot write %s in %s: ", failed->name, shown_folder);
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    if (files[i].temporary_path != NULL)
      g_unlink(files[i].temporary_path);
    g_free(files[i].temporary_path);
  }
  return failed == NULL;
}
