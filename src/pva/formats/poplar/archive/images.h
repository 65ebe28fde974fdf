/* The members of an archive.a that are tile images, and the sections that they load. Safe from any thread. */
#pragma once

#include "pva/model/variables.h"

#define POP_MAX_TILES ((guint64)PVA_MAX_IPUS * 1472)

struct Elf;

/* Call before libelf is used. */
void pop_start_libelf(void);
/* The number in "t_12.elf", but at most POP_MAX_TILES; or PVA_NONE for any other member. */
guint32 pop_image_tile(const char *name);
/* Appends the sections that an image loads, with their addresses as offsets. Names are read only if `variables` has a
 * pool for them. FALSE if it is damaged. */
gboolean pop_image_read_sections(struct Elf *image, PvaVariables *variables);

typedef struct {
  gint64 header_offset; /* in the archive; 0 for a tile without a readable image */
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
