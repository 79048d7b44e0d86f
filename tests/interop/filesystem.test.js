import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { textOf, toolNames, v1, v2Probing } from "./support/clients.js";
import { Workspace, fronts, referenceServer } from "./support/workspace.js";

for (const sdk of [v1, v2Probing]) {
  for (const front of fronts) {
    test(`${sdk.name} over ${front} reads a file, cannot write it and does not see a hidden tool`, async (t) => {
      const workspace = new Workspace(t);
      const path = workspace.path("files", "note.txt");
      mkdirSync(workspace.path("files"));
      writeFileSync(path, "untouched");
      workspace.addServer(referenceServer("filesystem", workspace.path("files")), {
        default: "allow",
        hide: ["move_file"],
        tools: { write_file: { deny_if: [{ conditions: [], on_deny: "Files are read-only." }] } },
      });
      const client = await workspace.connect(sdk, front);

      const names = await toolNames(client);
      assert.ok(names.includes("write_file") && !names.includes("move_file"), names.join());
      assert.equal(textOf(await client.callTool({ name: "read_text_file", arguments: { path } })), "untouched");

      const write = await client.callTool({ name: "write_file", arguments: { path, content: "changed" } });
      assert.equal(write.isError, true);
      assert.equal(textOf(write), "Blocked by policy: Files are read-only.");
      const move = await client.callTool({ name: "move_file", arguments: { source: path, destination: `${path}2` } });
      assert.equal(move.isError, true);
      assert.equal(readFileSync(path, "utf8"), "untouched");
    });
  }
}
