// Each kind of client on each front, before a server of both eras.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { textOf, toolNames, v1, v2Legacy, v2Modern, v2Probing } from "./support/clients.js";
import { Workspace, fronts } from "./support/workspace.js";

const tools = ["allowed", "denied", "hidden"].map((name) => ({ name, description: "Does nothing." }));
const policy = { default: "deny", hide: ["hidden"], tools: { allowed: {} } };

for (const sdk of [v1, v2Legacy, v2Probing, v2Modern]) {
  for (const front of fronts) {
    test(`${sdk.name} over ${front} is held to the policy, and told when it changes`, async (t) => {
      const workspace = new Workspace(t);
      workspace.addServer(workspace.recordingServer(tools), policy);
      let announced;
      const onChanged = (error, list) => (announced = list?.map((tool) => tool.name));
      const client = await workspace.connect(sdk, front, { listChanged: { tools: { onChanged, debounceMs: 0 } } });

      assert.deepEqual(await toolNames(client), ["allowed", "denied"]);
      assert.equal(textOf(await client.callTool({ name: "allowed", arguments: {} })), "allowed ran");
      for (const name of ["denied", "hidden"]) {
        assert.match(textOf(await client.callTool({ name, arguments: {} })), /^Blocked by policy: /);
      }
      assert.deepEqual(workspace.recordedCalls(), ["allowed"]);

      workspace.setPolicy({ ...policy, hide: ["denied"] });
      while (announced === undefined) {
        await setTimeout(20, undefined, { signal: t.signal });
      }
      assert.deepEqual(announced, ["allowed", "hidden"]);
    });
  }
}
