/* The members of an archive.a that are tile images, and the sections that they load. Safe from any thread. */
#pragma once

#include "pva/model/variables.h"

typedef struct {
  gint64 header_offset; /* in the archive; 0 for a tile without a readable image */
  gint64 covered_bytes;
  gint64 end_address;
} PopImage;

typedef struct {
  struct PvaFile *file;
  int fd;             /* the file's, which libelf reads with pread */
  GArray *images;     /* PopImage, by tile */
  gint64 low_address; /* the lowest that any tile uses; missing when none uses any */
  gint64 n_sections;
  guint32 n_damaged;
  gboolean is_cut_off;
} PopImages;

/* Reads every image's section headers. Fails unless at least one tile has an image. */
PopImages *pop_images_open(const char *path, GError **error);
void pop_images_free(PopImages *images);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PopImages, pop_images_free)

/* Appends the sections of `variables->tile`, with their addresses as offsets. */
gboolean pop_images_read_sections(const PopImages *images, PvaVariables *variables, GError **error);
