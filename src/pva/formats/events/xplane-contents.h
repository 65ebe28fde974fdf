/* What an xplane.pb says without its events, which is quick to read. The schema is xplane.proto in openxla/xla. */
#pragma once

#include "pva/formats/events/proto-scanner.h"
#include "pva/model/device.h"

enum { XSPACE_PLANE = 1 };
enum { XPLANE_ID = 1, XPLANE_NAME, XPLANE_LINE, XPLANE_EVENT_METADATA, XPLANE_STAT_METADATA, XPLANE_STAT };
enum { XLINE_ID = 1, XLINE_NAME, XLINE_START, XLINE_EVENT, XLINE_DISPLAY_NAME = 11 };
enum { XEVENT_METADATA_ID = 1, XEVENT_OFFSET, XEVENT_DURATION, XEVENT_STAT, XEVENT_COUNT };
enum { XMETADATA_NAME = 2, XMETADATA_DISPLAY_NAME = 4, XMETADATA_STAT };
enum { XSTAT_KEY = 1, XSTAT_REAL, XSTAT_UNSIGNED, XSTAT_INTEGER, XSTAT_TEXT, XSTAT_BYTES, XSTAT_REFERENCE };
enum { XMAP_KEY = 1, XMAP_VALUE };

typedef struct {
  char *name;
  gint64 id;          /* the bits of its `program_id`; may be missing */
  ProtoMessage proto; /* an HloProto */
} XplaneModule;

typedef struct {
  gint64 start;    /* of the profile, in nanoseconds since 1970; 0 when not recorded */
  guint n_devices; /* that have events */
  PvaDeviceKind kind;
  char *device_name; /* may be NULL, and the next five missing */
  gint64 generation;
  gint64 n_cores;
  gint64 device_bytes;
  gint64 flops_per_second;
  gint64 bytes_per_second;
  gboolean has_megacore;
  GArray *modules; /* XplaneModule */
  guint n_planes;  /* that are whole */
  GError *error;   /* why the rest was not read, or NULL */
} XplaneContents;

XplaneContents *xplane_contents_new(PvaFile *file);
void xplane_contents_free(XplaneContents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(XplaneContents, xplane_contents_free)

/* Divides "NAME(ID)". `id` is missing where the text has no such ending. */
char *xplane_split_module_name(const char *text, gint64 *id);
