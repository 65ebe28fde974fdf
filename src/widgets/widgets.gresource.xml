<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/tilescope/Tilescope">
    <file>table/table-view.ui</file>
  </gresource>
</gresources>
