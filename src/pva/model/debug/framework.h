/* What TensorFlow says of an engine in framework.json. Each function gives NULL where the file or the key is absent. */
#pragma once

#include "pva/model/report.h"

/* The name of the HLO module that the engine runs. It belongs to the report. */
const char *pva_framework_cluster(const PvaReport *report);
/* The order in which the model's shards lie on the IPUs, as pva_target_parse_ipu_order() reads it. NULL too for the
 * order of their numbers. */
const char *pva_framework_ipu_order(const PvaReport *report);
