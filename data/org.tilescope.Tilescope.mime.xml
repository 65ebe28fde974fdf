<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-poplar-profile">
    <comment>Poplar profile</comment>
    <comment xml:lang="de">Poplar-Profil</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.tilescope.Tilescope"/>
    <glob pattern="*.pop"/>
  </mime-type>
  <mime-type type="application/x-popvision-cache">
    <comment>PopVision trace cache</comment>
    <comment xml:lang="de">PopVision-Trace-Cache</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.tilescope.Tilescope"/>
    <glob pattern="*.pop_cache"/>
  </mime-type>
  <mime-type type="text/x-xla-hlo">
    <comment>XLA HLO module</comment>
    <comment xml:lang="de">XLA-HLO-Modul</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.hlo"/>
  </mime-type>
  <mime-type type="application/x-xla-hlo-proto">
    <comment>XLA HLO protocol buffer</comment>
    <comment xml:lang="de">XLA-HLO-Protocol-Buffer</comment>
    <glob pattern="*.hlo.pb"/>
    <glob pattern="*.xla_pb"/>
  </mime-type>
  <mime-type type="application/x-xla-profile">
    <comment>XLA profile</comment>
    <comment xml:lang="de">XLA-Profil</comment>
    <icon name="org.tilescope.Tilescope"/>
    <glob pattern="*.xplane.pb"/>
  </mime-type>
  <mime-type type="application/x-chrome-trace">
    <comment>Chrome trace</comment>
    <comment xml:lang="de">Chrome-Trace</comment>
    <!-- The system's *.json and *.gz match too. To win, a type needs more weight, and to agree with the contents. -->
    <sub-class-of type="application/json"/>
    <glob pattern="*.trace.json" weight="60"/>
  </mime-type>
  <mime-type type="application/x-compressed-chrome-trace">
    <comment>Compressed Chrome trace</comment>
    <comment xml:lang="de">Komprimierter Chrome-Trace</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.trace.json.gz" weight="60"/>
  </mime-type>
</mime-info>
