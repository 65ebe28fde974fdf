/* A command of tilescope-cli. The options that commands share are parsed, and the reports opened, before it runs.
 * Its output is gathered and printed only if it succeeds; the reports' warnings are added for it. */
#pragma once

#include "pages/pages.h"
#include "pva/base/table-text.h"
#include "pva/open/open.h"

typedef enum { TS_FORMAT_PLAIN, TS_FORMAT_JSON, TS_FORMAT_CSV } TsFormat;

typedef struct {
  const char *location; /* of the first report, as it was given */
  const char *sql;
  PvaSelector selector; /* from --module and --space */
  gint64 capacity;      /* from --capacity; may be missing */
  guint32 chosen_run;   /* from --run; see pva_report_choose_run() */
  PvaReport *report;
  PvaReport *other; /* the second report on the command line, or NULL */
  /* `devices` is from --ipu. `tiles` is from --tile, or all the tiles of those IPUs. Both are NULL when not given. */
  PvaQuery query;
  gboolean has_tile_option;
  TsFormat format;
  guint max_rows;    /* of each plain table; 0 for all */
  GString *out;      /* plain text or CSV */
  json_object *json; /* the object that --json prints */
  json_object *warnings;
  gboolean has_csv;
  gboolean has_begun_json; /* `out` has the start of the object, up to a comma, and `json` the rest */
  gboolean has_finding;    /* set it for exit status 1 */
} TsCli;

typedef enum {
  TS_TAKES_TILES = 1 << 0,   /* --tile and --ipu */
  TS_TAKES_FORMATS = 1 << 1, /* --json and --csv */
  TS_TAKES_ROWS = 1 << 2,    /* --rows */
  TS_TAKES_OTHER = 1 << 3,   /* a second report */
  TS_NEEDS_OTHER = 1 << 4,
  TS_IS_BRIEF = 1 << 5,      /* its plain tables are short unless --rows says otherwise */
  TS_OPENS_REPORTS = 1 << 6, /* it gets only the `location` */
  TS_TAKES_PAGE = 1 << 7,    /* its help lists the pages */
  TS_IS_COMPLETE = 1 << 8,   /* its plain tables are whole unless --rows says otherwise */
  TS_TAKES_SQL = 1 << 9,     /* a statement follows the report */
  TS_PRINTS_TABLES = TS_TAKES_FORMATS | TS_TAKES_ROWS,
} TsCommandFlags;

typedef struct {
  const char *name;
  const char *summary; /* one line, marked with N_() */
  guint flags;
  const GOptionEntry *options; /* its own, which fill its own static variables; may be NULL */
  /* A failure is exit status 2. */
  gboolean (*run)(TsCli *cli, GError **error);
  const char *operands; /* for its usage; NULL for one report, or two as the flags say */
} TsCommand;

extern const TsCommand ts_summary_command, ts_insights_command, ts_plan_command, ts_memory_command, ts_liveness_command,
    ts_program_command, ts_trace_command, ts_operations_command, ts_verify_command, ts_diff_command, ts_check_command,
    ts_export_command, ts_graph_command;

extern const TsCommand ts_list_command, ts_query_command;

/* Applies --capacity to a report that was just opened. */
gboolean ts_cli_set_capacity(const TsCli *cli, PvaReport *report, GError **error);

/* A line on standard error. */
void ts_complain(const char *prefix, const char *message);
/* Fails for an option that `where`, another option or a kind of output, would ignore. */
gboolean ts_refuse_option(const char *option, const char *where, GError **error);
/* On standard error, and among JSON's `warnings`. */
void ts_cli_warn(TsCli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Passes on a report's warnings. */
void ts_cli_warnings(TsCli *cli, PvaReport *report, const char *prefix);

/* Each of these writes to the formats that it suits and leaves the others alone, so a command calls them all. */

/* Plain text: a line, in which control characters are made visible. */
void ts_cli_line(TsCli *cli, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Plain text: an empty line, unless there is one already. */
void ts_cli_paragraph(TsCli *cli);
/* Plain text. */
void ts_cli_facts(TsCli *cli, const PvaFacts *facts);
/* Plain text under `title`, JSON under `key` (either may be NULL, to leave that format out), and CSV if it is the
 * first table. */
void ts_cli_table(TsCli *cli, const char *key, const char *title, const PvaTable *table);
/* JSON. Takes `value`, for which NULL is null. */
void ts_cli_json(TsCli *cli, const char *key, json_object *value);
void ts_cli_number(TsCli *cli, const char *key, gint64 number);

/* Prints what `out` holds so far, for a command whose output is too large to gather. */
gboolean ts_cli_flush(TsCli *cli, GError **error);

/* The keys PREFIXcycles and PREFIXnanoseconds, of which the one that the target does not count in is null. */
void ts_add_time(json_object *object, const char *prefix, const PvaTarget *target, gint64 time);
/* Indented, and ending in a new line. */
void ts_append_json(GString *out, json_object *value);
