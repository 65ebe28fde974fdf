/* What memory is for. No report says, so all but code and buffers are guessed from names, shapes and the data's flow.
 */
#pragma once

#include "pva/base/basics.h"

typedef enum {
  PVA_ROLE_WEIGHTS,
  PVA_ROLE_OPTIMISER,
  PVA_ROLE_GRADIENTS,   /* of the weights */
  PVA_ROLE_ACTIVATIONS, /* with their gradients */
  PVA_ROLE_INPUTS,
  PVA_ROLE_CODE,
  PVA_ROLE_BUFFERS, /* the compiler's and the profiler's, and constants */
  PVA_N_ROLES,
} PvaRole;

/* "weights", "optimiser" and so on; never translated. */
const char *pva_role_key(PvaRole role);
const char *pva_role_title(PvaRole role);

struct PvaInventory;
/* For inventory.c: sets each item's role and `grows_with_batch`, and the batch. The arguments are as in a
 * PvaPlanRequest. */
gboolean pva_guess_roles(struct PvaInventory *inventory, gint64 assumed_batch, char *const *corrections,
                         GError **error);
