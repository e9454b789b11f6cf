<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.belay.Belay</id>
  <name>Belay</name>
  <summary>Let LLM agents work on real data, and approve every change</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Agents answer questions from your SQLite or PostgreSQL database and build dashboards, but can only propose a
      change. You see the exact rows that it would alter. What you approve runs once, is audited and can be undone.
    </p>
    <p>You can watch, pause, steer or stop any agent. The demo needs no key and no network.</p>
  </description>
  <launchable type="desktop-id">org.belay.Belay.desktop</launchable>
  <provides>
    <binary>belay-desktop</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
