<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tilescope/Tilescope">
    <file>style.css</file>
    <file>window/window.ui</file>
    <file compressed="true">window/demo-model.txt</file>
    <file alias="languages/hlo.lang">hlo.lang</file>
  </gresource>
  <gresource prefix="/org/tilescope/Tilescope/icons/scalable/actions">
    <file alias="ts-camera-symbolic.svg">icons/ts-camera-symbolic.svg</file>
    <file alias="ts-fit-symbolic.svg">icons/ts-fit-symbolic.svg</file>
    <file alias="ts-minus-symbolic.svg">icons/ts-minus-symbolic.svg</file>
    <file alias="ts-page-graph-symbolic.svg">icons/ts-page-graph-symbolic.svg</file>
    <file alias="ts-page-insights-symbolic.svg">icons/ts-page-insights-symbolic.svg</file>
    <file alias="ts-page-liveness-symbolic.svg">icons/ts-page-liveness-symbolic.svg</file>
    <file alias="ts-page-memory-symbolic.svg">icons/ts-page-memory-symbolic.svg</file>
    <file alias="ts-page-operations-symbolic.svg">icons/ts-page-operations-symbolic.svg</file>
    <file alias="ts-page-program-symbolic.svg">icons/ts-page-program-symbolic.svg</file>
    <file alias="ts-page-source-symbolic.svg">icons/ts-page-source-symbolic.svg</file>
    <file alias="ts-page-plan-symbolic.svg">icons/ts-page-plan-symbolic.svg</file>
    <file alias="ts-copy-symbolic.svg">icons/ts-copy-symbolic.svg</file>
    <file alias="ts-page-summary-symbolic.svg">icons/ts-page-summary-symbolic.svg</file>
    <file alias="ts-page-tile-map-symbolic.svg">icons/ts-page-tile-map-symbolic.svg</file>
    <file alias="ts-page-trace-symbolic.svg">icons/ts-page-trace-symbolic.svg</file>
    <file alias="ts-plus-symbolic.svg">icons/ts-plus-symbolic.svg</file>
    <file alias="ts-save-symbolic.svg">icons/ts-save-symbolic.svg</file>
    <file alias="ts-swap-symbolic.svg">icons/ts-swap-symbolic.svg</file>
  </gresource>
  <gresource prefix="/org/tilescope/Tilescope/icons/scalable/apps">
    <file alias="org.tilescope.Tilescope.svg">../../data/icons/org.tilescope.Tilescope.svg</file>
  </gresource>
</gresources>
