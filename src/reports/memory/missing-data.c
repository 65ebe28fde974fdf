#include "reports/memory/missing-data.h"

#include "reports/memory/tile-chooser.h"
#include "widgets/pending.h"

GtkWidget *ts_missing_data_new(TsSession *session, PvaFeature feature) {
  g_autoptr(GError) error = NULL;
  if (ts_session_has(session, feature) || pva_report_require(ts_session_get_report(session, 0), feature, &error))
    return NULL;
  TsPending *notice = ts_pending_new(adw_bin_new());
  ts_pending_say(notice, error->message);
  return GTK_WIDGET(notice);
}
