/* What is known as soon as a report is open. Every string belongs to `strings`, and is NULL when not recorded. */
#pragma once

#include "pva/base/facts.h"
#include "pva/model/target.h"

/* What a report may hold. Pages ask for these, never for a format. */
typedef enum {
  PVA_HAS_TILES = 1 << 0, /* its devices are divided into tiles, each with a memory of its own */
  PVA_HAS_MEMORY = 1 << 1,
  PVA_HAS_CATEGORIES = 1 << 2,
  PVA_HAS_VARIABLES = 1 << 3,
  PVA_HAS_LIVENESS = 1 << 4,
  PVA_HAS_PROGRAMS = 1 << 5,
  PVA_HAS_DEBUG = 1 << 6,
  PVA_HAS_TRACE = 1 << 7,
  PVA_HAS_FLOPS = 1 << 8,
  PVA_HAS_GRAPH = 1 << 9,
  PVA_HAS_VERTICES = 1 << 10,     /* its steps are compute sets of vertices and exchanges, whose code takes memory */
  PVA_HAS_USER_NAMES = 1 << 11,   /* variables and steps are named after their scopes, not after instructions */
  PVA_HAS_SERIAL_STEPS = 1 << 12, /* a loop's body runs where the loop does, not on other threads */
} PvaFeature;
#define PVA_N_FEATURES 13
#define PVA_IPU_FEATURES (PVA_HAS_TILES | PVA_HAS_VERTICES | PVA_HAS_USER_NAMES | PVA_HAS_SERIAL_STEPS)

typedef enum { PVA_OPTION_COMPILATION, PVA_OPTION_TARGET, PVA_OPTION_EXECUTION } PvaOptionKind;

typedef struct {
  PvaOptionKind kind;
  guint32 run; /* the id of an execution option's run, or PVA_NONE */
  const char *name;
  const char *value;
  gboolean is_default;
} PvaOption;

typedef struct {
  guint32 id;
  const char *name;
  gint64 start_epoch_microseconds;
  gint64 host_microseconds; /* by the host's clock, which does not agree with the cycles */
  gint64 n_programs;
  gint64 n_steps;
} PvaRun;

/* Choices of a run, beside the ids of runs. */
#define PVA_WHOLE_TRACE PVA_NONE
#define PVA_TYPICAL_RUN (PVA_NONE - 1)

typedef struct {
  const char *name;
  gint64 value;
} PvaProperty;

/* One of the files that can make up a report. */
typedef struct {
  const char *role; /* its usual name, such as "debug.cbor" */
  const char *path; /* NULL when it was not found */
  gint64 bytes;
  struct json_object *json; /* the contents of a JSON file that was read */
} PvaSourceFile;

/* Another report at the same place, such as another engine. */
typedef struct {
  const char *title;
  const char *path;
} PvaSibling;

typedef struct {
  const char *title;          /* short, for a window's title bar */
  const char *path;           /* opens this very report again */
  const char *location;       /* opens it or what has taken its place: the archive, or the folder of a temporary file */
  const char *selector;       /* follows `path` to choose the module or the space; see formats/selector.h */
  const char *module;         /* its name, where the format has modules; see modules.h */
  gboolean is_module_picked;  /* by the reader, as the user named none */
  struct PvaArchive *archive; /* the archive that it is in, or NULL */
  const char *kind;           /* "Poplar profile"; for people only */
  gboolean is_synthetic;
  guint features;
  const char *absences[PVA_N_FEATURES]; /* why a feature is absent and how to record it; see pva_overview_offer() */
  const char *limits;                   /* why the features that do not concern it are absent; may be NULL */

  PvaTarget target;
  GArray *target_properties; /* PvaProperty: every number that the report gives for its target */

  const char *format_version;
  gboolean is_unstable_format;
  const char *compiler_version;
  const char *package_hash;
  const char *time_stamp;
  const char *compute_instrumentation; /* "Off", "Vertex", "Tile", "IPU" or "Device" */
  gint64 instruments_external_exchange;
  gint64 instruments_control_flow;

  gint64 n_compute_sets;
  gint64 n_vertices;
  gint64 n_edges;
  gint64 n_variables;
  gint64 duration;          /* of the whole trace, in the target's time unit */
  gboolean runs_need_trace; /* `duration` and `runs` are not filled in, since only the trace has them; see runs.h */

  GArray *options;  /* PvaOption */
  GArray *runs;     /* PvaRun */
  GArray *files;    /* PvaSourceFile */
  GArray *siblings; /* PvaSibling, this report among them; empty when it is alone */
  PvaFacts *extras; /* further sections for the Summary */
  PvaStrings *strings;
} PvaOverview;

void pva_overview_init(PvaOverview *overview);
void pva_overview_clear(PvaOverview *overview);

/* Sets whether the report has a feature. When it has not, `how_to_record` is what its pages say; NULL there means
 * that the feature means nothing for this kind of report, and its pages are not shown. */
void pva_overview_offer(PvaOverview *overview, PvaFeature feature, gboolean present, const char *how_to_record);
/* Whether the report has a feature or could have had it. */
gboolean pva_overview_concerns(const PvaOverview *overview, PvaFeature feature);
/* Lists a file, with its size. `path` may be NULL. The result is valid until the next file is added. */
PvaSourceFile *pva_overview_add_file(PvaOverview *overview, const char *role, const char *path);
/* The value of a compilation option, or NULL. */
const char *pva_overview_option(const PvaOverview *overview, const char *name);
