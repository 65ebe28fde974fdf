<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="tilescope">
  <schema id="org.tilescope.Tilescope" path="/org/tilescope/Tilescope/">
    <key name="theme" type="s">
      <choices><choice value="desktop"/><choice value="light"/><choice value="dark"/></choices>
      <default>'desktop'</default>
    </key>
    <key name="wheel" type="s">
      <choices><choice value="zoom"/><choice value="scroll"/></choices>
      <default>'zoom'</default>
    </key>
    <key name="byte-units" type="s">
      <choices><choice value="binary"/><choice value="decimal"/><choice value="bytes"/></choices>
      <default>'binary'</default>
    </key>
    <key name="cache-megabytes" type="i">
      <range min="0" max="1000000"/>
      <default>4096</default>
    </key>
    <key name="text-scale" type="d">
      <range min="0.5" max="3"/>
      <default>1.0</default>
    </key>
    <key name="screenshot-scale" type="d">
      <range min="0.25" max="8"/>
      <default>1.0</default>
    </key>
    <key name="explanations" type="b">
      <default>true</default>
    </key>
    <key name="source-folders" type="aay">
      <default>[]</default>
    </key>
    <key name="editor-command" type="s">
      <default>''</default>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1360, 860)</default>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
    </key>
    <key name="view-options" type="a{sv}">
      <default>{}</default>
    </key>
  </schema>
</schemalist>
