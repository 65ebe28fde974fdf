#include "fuzz/target.h"

#include <stdio.h>

#include "core/questions.h"
#include "core/tour.h"
#include "pva/open/open.h"
#include "synth/synth.h"

static guint written_hash;

const FuzzTarget *fuzz_target(guint n) {
  const FuzzTarget *groups[] = {fuzz_value_targets, fuzz_file_targets, fuzz_database_targets, fuzz_xla_targets,
                                fuzz_executable_targets};
  for (guint i = 0; i < G_N_ELEMENTS(groups); i++)
    for (const FuzzTarget *target = groups[i]; target->name; target++)
      if (n-- == 0)
        return target;
  return NULL;
}

void fuzz_write(const char *folder, const char *name, const void *data, gsize length) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GBytes) bytes = g_bytes_new_static(data, length);
  written_hash = g_bytes_hash(bytes);
  FILE *file = fopen(path, "wb");
  if (!file || (length > 0 && fwrite(data, 1, length, file) != length) || fclose(file) != 0)
    g_error("cannot write %s", path);
}

GBytes *fuzz_read(const char *folder, const char *name) {
  g_autoptr(GFile) file = g_file_new_build_filename(folder, name, NULL);
  g_autoptr(GError) error = NULL;
  GBytes *bytes = g_file_load_bytes(file, NULL, NULL, &error);
  g_assert_no_error(error);
  return bytes;
}

void fuzz_synthesize(const char *folder, const char *settings) {
  g_autofree char *all = g_strconcat("tiles=4 layers=1 iterations=1 ", settings, NULL);
  g_autoptr(GError) error = NULL;
  synth_write_report(folder, all, NULL, &error);
  g_assert_no_error(error);
}

void fuzz_add_text(GPtrArray *seeds, const char *text) {
  g_ptr_array_add(seeds, g_bytes_new(text, strlen(text)));
}

gboolean fuzz_visit(const char *folder, const char *name, guint features) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(PvaReport) report = pva_report_open(path, NULL, &error);
  g_assert_true(!report != !error);
  if (!report)
    return FALSE;
  Tour tour = tour_parts(report);
  tour_details(report);
  /* These take far longer than parsing, so the input decides whether they happen, and what is selected. */
  if (written_hash % 4 == 0)
    tour_questions(report, written_hash % 5 == 0 ? report : NULL, written_hash / 20, NULL);
  if (written_hash % 23 == 0)
    tour_pictures(report, NULL);
  return (tour.loaded & features) == features;
}
