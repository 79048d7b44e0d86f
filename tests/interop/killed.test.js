// Limits and the log stay exact when gateways race, and when they are killed.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { RunClient, databaseOf, limitedTo, plainWorkspace, sql } from "./support/faults.js";

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const seeded = (seed, below) => createHash("sha256").update(seed).digest().readUInt32BE() % below;

const allowedMarks = (workspace) =>
  workspace
    .log()
    .filter((row) => row.decision === "allow" && row.outcome !== "not_sent")
    .map((row) => row.arguments.mark);

test("eight gateways that start at once with no database let exactly 100 calls through", async (t) => {
  const workspace = plainWorkspace(t, limitedTo(100));
  assert.ok(!existsSync(databaseOf(workspace)));
  await times(8, async (racer) => {
    const client = await new RunClient(workspace).open();
    await times(30, (call) => client.work(`${racer}-${call}`));
  });
  assert.equal(workspace.recordedCalls().length, 100);
  assert.deepEqual(allowedMarks(workspace).sort(), workspace.recordedCalls().sort());
  assert.equal(workspace.log().length, 240);
});

async function killWhileStarting(workspace, name) {
  const client = new RunClient(workspace);
  client.open().then(() => client.work(name));
  await delay(seeded(name, 120));
  client.gateway.kill("SIGKILL");
  await client.ended;
}

/** The kill comes up to 8 ms into a burst, and so meets its calls at different stages. */
async function killWhileCalling(workspace, name) {
  const client = await new RunClient(workspace).open();
  assert.ok(await client.work(name), client.stderr);
  const burst = times(12, (call) => client.work(`${name}-${call}`));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, seeded(name, 2000) * 2 ** seeded(`${name}!`, 3) * 0.001);
  client.gateway.kill("SIGKILL");
  await burst;
}

test("gateways killed at random moments exceed no limit and lose no row", async (t) => {
  const limit = 250;
  const workspace = plainWorkspace(t, limitedTo(limit));
  for (let round = 0; round < 25; ++round) {
    await Promise.all([
      killWhileStarting(workspace, `a${round}`),
      killWhileCalling(workspace, `b${round}`),
      killWhileCalling(workspace, `c${round}`),
    ]);
  }

  const survivor = await new RunClient(workspace).open();
  await times(limit, (call) => survivor.work(`last-${call}`));
  assert.equal(workspace.log().at(-1).rule, "/tools/work/limits/0");

  const received = workspace.recordedCalls();
  const allowed = allowedMarks(workspace);
  assert.equal(allowed.length, limit);
  assert.equal(new Set(received).size, received.length);
  assert.ok(received.length > 0 && received.length <= limit, `${received.length} calls were received`);
  assert.deepEqual(
    received.filter((mark) => !allowed.includes(mark)),
    [],
  );
  t.diagnostic(`${limit - received.length} calls were charged and then lost to a kill`);

  assert.equal(sql(workspace, "PRAGMA integrity_check"), "ok");
  assert.equal(sql(workspace, "SELECT sum(units) FROM totals"), `${limit}`);
});
