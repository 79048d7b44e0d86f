// Both SDK generations as clients and as servers, across every front and upstream.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { textOf, toolNames, v1, v2Legacy, v2Modern, v2Probing } from "./support/clients.js";
import { command, listen } from "./support/remote.js";
import * as servers from "./support/sdk_servers.js";
import { Workspace, fronts } from "./support/workspace.js";

const policy = { default: "deny", hide: ["hidden"], tools: { allowed: {} } };
const stdioServer = fileURLToPath(new URL("support/sdk_server_on_stdio.js", import.meta.url));

const overStdio = (generation) => (t, record) => ["--", process.execPath, stdioServer, generation, record];
const overHttp = (generation, serve, options) => async (t, record) => [
  "--url",
  await listen(t, serve(() => servers.makeServer(generation, record), options)),
];

const handshake = "handshake";
const modern = "2026-07-28";
const upstreams = [
  { name: "v1 on stdio", eras: [handshake], start: overStdio("v1") },
  { name: "v2 on stdio", eras: [handshake, modern], start: overStdio("v2") },
  { name: "v1 on Streamable HTTP", eras: [handshake], start: overHttp("v1", servers.withSessions) },
  {
    name: "v1 on Streamable HTTP, answering in JSON",
    eras: [handshake],
    start: overHttp("v1", servers.withSessions, { enableJsonResponse: true }),
  },
  { name: "v2 on Streamable HTTP", eras: [handshake, modern], start: overHttp("v2", servers.withoutSessions) },
  {
    name: "v2 on Streamable HTTP, refusing handshakes",
    eras: [modern],
    start: overHttp("v2", servers.withoutSessions, { legacy: "reject" }),
  },
  { name: "v1 on HTTP+SSE", eras: [handshake], start: overHttp("v1", servers.overOldSse) },
  // The second SDK has no transport of its own for this.
  { name: "v2 on HTTP+SSE", eras: [handshake], start: overHttp("v2", servers.overOldSse) },
];
const clients = [
  { sdk: v1, eras: [handshake] },
  { sdk: v2Legacy, eras: [handshake] },
  { sdk: v2Probing, eras: [handshake, modern] },
  { sdk: v2Modern, eras: [modern] },
];

async function workspaceWith(t, upstream) {
  const workspace = new Workspace(t);
  workspace.setPolicy(policy);
  writeFileSync(workspace.path("calls"), "");
  const source = await upstream.start(t, workspace.path("calls"));
  const added = await command(workspace, ["server", "add", "tested", "--policy", workspace.path("policy.json"), ...source]);
  assert.equal(added.status, 0, added.err);
  return workspace;
}

async function checkPolicyHolds(workspace, client) {
  assert.deepEqual(await toolNames(client), ["allowed", "denied"]);
  assert.equal(textOf(await client.callTool({ name: "allowed", arguments: {} })), "allowed ran");
  for (const name of ["denied", "hidden"]) {
    assert.match(textOf(await client.callTool({ name, arguments: {} })), /^Blocked by policy: /);
  }
  assert.deepEqual(workspace.recordedCalls(), ["allowed"]);
}

for (const upstream of upstreams) {
  describe(`SDK ${upstream.name}`, () => {
    test("is scanned", async (t) => {
      const scan = await command(await workspaceWith(t, upstream), ["scan", "--json", "--server", "tested"]);
      assert.equal(scan.status, 0, scan.err);
      assert.deepEqual(JSON.parse(scan.out).tools.map((tool) => tool.name), servers.toolNames);
    });

    for (const { sdk, eras } of clients) {
      const era = eras.findLast((each) => upstream.eras.includes(each));
      for (const front of fronts) {
        test(`${sdk.name} over ${front} ${era ? "is held to the policy" : "is told that the eras differ"}`, async (t) => {
          const workspace = await workspaceWith(t, upstream);
          if (!era) {
            await assert.rejects(workspace.connect(sdk, front), /protocol version|2026-07-28/i);
            return;
          }
          const client = await workspace.connect(sdk, front);
          assert.equal(client.getNegotiatedProtocolVersion?.() === modern, era === modern);
          await checkPolicyHolds(workspace, client);
        });
      }
    }
  });
}
