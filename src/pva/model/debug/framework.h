/* The framework that a model was written in. */
#pragma once

#include "pva/model/report.h"

typedef enum {
  PVA_FRAMEWORK_UNKNOWN,
  PVA_FRAMEWORK_JAX,
  PVA_FRAMEWORK_TENSORFLOW,
  PVA_FRAMEWORK_PYTORCH_XLA,
  PVA_FRAMEWORK_POPLAR, /* and the rest, on an IPU */
  PVA_FRAMEWORK_POPART,
  PVA_FRAMEWORK_POPTORCH,
  PVA_FRAMEWORK_TENSORFLOW_IPU,
} PvaFramework;

/* From the module's name, or the layers of the debug information. Blocks. */
PvaFramework pva_report_framework(PvaReport *report);

/* These are what TensorFlow says of an engine in framework.json, and NULL where the file or the key is absent. */

/* The name of the HLO module that the engine runs. It belongs to the report. */
const char *pva_framework_cluster(const PvaReport *report);
/* The order in which the model's shards lie on the IPUs, as pva_target_parse_ipu_order() reads it. NULL too for the
 * order of their numbers. */
const char *pva_framework_ipu_order(const PvaReport *report);
