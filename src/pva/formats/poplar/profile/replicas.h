/* Every replica runs the same compiled program, so a profile may hold details for the first alone. The others then get
 * the first's. Measured cycles differ between replicas, and never pass through here. */
#pragma once

#include "pva/formats/poplar/profile/db.h"
#include "pva/model/tensors.h"

/* The tiles of one replica; all tiles unless the report has several replicas that divide them evenly. */
guint32 pop_tiles_per_replica(const PvaReport *report);
/* Fills the empty `values` from a blob with a value for each tile, either of the target or of one replica. */
gboolean pop_decode_for_replicas(const PvaReport *report, PopBlob blob, PopEncoding encoding, PvaPerTile *values);
/* These do nothing if any later replica has details of its own. Call them before finishing the part. */
void pop_repeat_holdings(const PvaReport *report, PvaTensors *tensors);
void pop_repeat_liveness(const PvaReport *report, PvaLiveness *liveness);
