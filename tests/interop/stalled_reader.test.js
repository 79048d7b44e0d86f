// A client that stops reading, before a server that does not stop writing.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Workspace } from "./support/workspace.js";

const floodMegabytes = 128;
const message = (id, method, params = {}) => JSON.stringify({ jsonrpc: "2.0", id, method, params });

function floodedWorkspace(t) {
  const workspace = new Workspace(t);
  const script = fileURLToPath(new URL("../fixtures/servers/flooding.mjs", import.meta.url));
  workspace.addServer([process.execPath, script, workspace.path("progress"), floodMegabytes], { default: "allow" });
  writeFileSync(workspace.path("progress"), "0");
  return workspace;
}

const progressOf = (workspace) => Number(readFileSync(workspace.path("progress"), "utf8"));

function peakMegabytes({ pid }) {
  const [, kilobytes] = readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/);
  return kilobytes / 1024;
}

/** Looks twice a second, until `isDone` accepts the server's progress then and half a second before. */
async function awaitProgress(t, workspace, isDone) {
  for (let before = 0, now = 0; !isDone(now, before); [before, now] = [now, progressOf(workspace)]) {
    await setTimeout(500, undefined, { signal: t.signal });
  }
}

test("over stdio the server is held back, and nothing is lost", async (t) => {
  const workspace = floodedWorkspace(t);
  const gateway = workspace.start(["run", "--server", "tested"], ["pipe", "pipe", "ignore"]);
  gateway.stdin.write(`${message(1, "initialize")}\n`);
  await once(gateway.stdout, "readable");
  const atRest = peakMegabytes(gateway);

  gateway.stdin.write(`${message(2, "tools/call", { name: "stdout" })}\n`);
  await awaitProgress(t, workspace, (now, before) => now >= 4 && now === before);
  assert.ok(progressOf(workspace) < 16);
  assert.ok(peakMegabytes(gateway) - atRest < 32);

  gateway.stdin.end();
  const starts = [];
  for await (const line of createInterface({ input: gateway.stdout })) {
    starts.push(line.length < 1000 ? JSON.parse(line).id : "flood");
  }
  assert.deepEqual(starts, [1, ...Array(floodMegabytes).fill("flood"), 2]);
});

test("a flood on a stderr that nobody reads stalls no call", async (t) => {
  const gateway = floodedWorkspace(t).start(["run", "--server", "tested"], "pipe");
  gateway.stdin.write(`${message(1, "tools/call", { name: "stderr" })}\n`);
  const [line] = await once(createInterface({ input: gateway.stdout }), "line");
  assert.equal(JSON.parse(line).result.answered, "tools/call");
  assert.ok(peakMegabytes(gateway) < floodMegabytes);
  gateway.stderr.destroy();
});

test("over HTTP the stream is dropped, and the session goes on", async (t) => {
  const workspace = floodedWorkspace(t);
  const url = await workspace.serve("--anonymous-grant", "stalled");
  const headers = { "Content-Type": "application/json" };
  const post = async (body) => (await once(request(url, { method: "POST", headers }).end(body), "response"))[0];
  headers["Mcp-Session-Id"] = (await post(message(1, "initialize"))).resume().headers["mcp-session-id"];
  const atRest = peakMegabytes(workspace.gateway);

  const stalled = await post(message(2, "tools/call", { name: "stdout" }));
  await awaitProgress(t, workspace, (now) => now === floodMegabytes);
  assert.ok(peakMegabytes(workspace.gateway) - atRest < 64);
  await assert.rejects(stalled.toArray(), { code: "ECONNRESET" });
  assert.match(Buffer.concat(await (await post(message(3, "ping"))).toArray()).toString(), /"answered":"ping"/);
});
