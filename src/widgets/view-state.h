/* How the user has set up the pages, as values under keys such as "memory.tab". A key starts with its page's name.
 * Widgets bind to the values (bindings.h), and a reload copies them. Some are also saved, in the setting
 * "view-options", for the next report and the next start: never rename those keys, or change their types.
 *
 * Emits "restore" (const char *page, gboolean *has_changed), for the bindings. */
#pragma once

#include <glib-object.h>

#define TS_TYPE_VIEW_STATE (ts_view_state_get_type())
G_DECLARE_FINAL_TYPE(TsViewState, ts_view_state, TS, VIEW_STATE, GObject)

TsViewState *ts_view_state_new(void);
/* NULL when the key has no value of this type, here or saved. */
GVariant *ts_view_state_get(TsViewState *self, const char *key, const GVariantType *type);
/* Both consume a floating `value`. */
void ts_view_state_set(TsViewState *self, const char *key, GVariant *value);
void ts_view_state_save(TsViewState *self, const char *key, GVariant *value);
/* From now on nothing saved is read or written, so that a script gets the same picture whoever runs it. */
void ts_view_state_ignore_settings(void);

/* Copies the other's values and holds them: a widget that changes while its page loads does not overwrite them. */
void ts_view_state_copy(TsViewState *self, TsViewState *other);
gboolean ts_view_state_is_held(TsViewState *self, const char *key);
/* Sets the page's widgets to the held values again. Returns whether that changed any. */
gboolean ts_view_state_restore(TsViewState *self, const char *page);
void ts_view_state_release(TsViewState *self, const char *page);
gboolean ts_key_is_of_page(const char *key, const char *page);
