<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.toolsluice.Toolsluice</id>
  <name>Toolsluice</name>
  <summary>Decide which tools your AI agents may call</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Toolsluice lists the tools of an MCP server with a risk badge each, lets you build a policy by clicking, and
      enforces it in a local gateway with a live log. It needs no account and sends nothing anywhere.
    </p>
  </description>
  <launchable type="desktop-id">toolsluice.desktop</launchable>
  @homepage_element@
  <provides>
    <binary>toolsluice</binary>
    <binary>toolsluice-desktop</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@PROJECT_VERSION@" date="@release_day@"/>
  </releases>
</component>
