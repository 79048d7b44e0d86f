// A store that fails denies calls and names the cause, and no file is left half-written.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { RunClient, databaseOf, limitedTo, plainServer, plainWorkspace, sql } from "./support/faults.js";

// With the signal ignored, a write past the file size limit fails as it does on a full disk.
const survivingLimit = ["sh", "-c", 'trap "" XFSZ; exec "$@"', "sh"];
const roomFor = (bytes) => ["prlimit", `--fsize=${bytes}:`, "--core=0"];
// Without this capability, root obeys permissions like anyone else.
const obeyingPermissions =
  process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] : [];

/** One of its two calls has been used. */
async function usedWorkspace(t) {
  const workspace = plainWorkspace(t, limitedTo(2));
  const client = await new RunClient(workspace).open();
  assert.equal(await client.work("before"), "done");
  await client.close();
  return workspace;
}

async function assertDenied(workspace, client, cause) {
  const answer = await client.work("during");
  assert.match(answer ?? client.stderr, /^Blocked by policy: The call was not sent, since it cannot be logged\./);
  assert.ok(answer.includes(databaseOf(workspace)), answer);
  assert.match(answer, cause);
}

/** The server reads in order, so the denied call cannot still be on its way. */
async function assertRecovers(workspace, client) {
  assert.equal(await client.work("after"), "done");
  assert.deepEqual(workspace.recordedCalls(), ["before", "after"]);
}

/** Runs `statements`, which must print something, and keeps the connection. */
async function holdOpen(t, workspace, statements) {
  const holder = spawn("sqlite3", ["-bail", databaseOf(workspace)], { env: workspace.env });
  t.after(() => holder.kill());
  holder.stdin.write(`${statements}\n`);
  await once(holder.stdout, "data");
  return holder;
}

test("a disk that fills up denies calls until there is room", async (t) => {
  const workspace = await usedWorkspace(t);
  const client = await new RunClient(workspace, survivingLimit).open();
  const setRoom = (bytes) => execFileSync("prlimit", ["--pid", `${client.gateway.pid}`, `--fsize=${bytes}:`]);
  setRoom(0);
  await assertDenied(workspace, client, /the disk is full/);
  // A reader makes the write-ahead log's index, so that this time a transaction fails after its first page.
  await holdOpen(t, workspace, "SELECT count(*) FROM calls;");
  setRoom(5000);
  await assertDenied(workspace, client, /the disk is full/);
  setRoom("unlimited");
  await assertRecovers(workspace, client);
  assert.equal(sql(workspace, "PRAGMA integrity_check"), "ok");
});

for (const [what, pathsIn] of [
  ["folder", (home) => [home]],
  ["folder with read-only files", (home) => [home, ...readdirSync(home).map((name) => `${home}/${name}`)]],
]) {
  test(`a read-only ${what} denies calls until it can be written`, async (t) => {
    const workspace = await usedWorkspace(t);
    const paths = pathsIn(workspace.path("home"));
    paths.forEach((path) => chmodSync(path, 0o500));
    const client = new RunClient(workspace, obeyingPermissions);
    try {
      await assertDenied(workspace, await client.open(), /read-only|may write to it/);
    } finally {
      paths.forEach((path) => chmodSync(path, 0o700));
    }
    await assertRecovers(workspace, client);
  });
}

test("a locked database denies calls until it is released", async (t) => {
  const workspace = await usedWorkspace(t);
  const holder = await holdOpen(t, workspace, "BEGIN IMMEDIATE; SELECT 'held';");
  const client = await new RunClient(workspace).open();
  await assertDenied(workspace, client, /locked/);
  holder.stdin.end();
  await once(holder, "exit");
  await assertRecovers(workspace, client);
});

for (const [what, damage] of [
  ["header", (bytes) => bytes.fill("x", 0, 100)],
  ["pages", (bytes) => bytes.fill("x", 8192)],
  ["length", (bytes) => bytes.subarray(0, 10000)],
]) {
  test(`a database with damage to its ${what} denies calls, and is left for the user to move`, async (t) => {
    const workspace = await usedWorkspace(t);
    const path = databaseOf(workspace);
    const damaged = damage(readFileSync(path));
    writeFileSync(path, damaged);
    const client = await new RunClient(workspace).open();
    await assertDenied(workspace, client, /it is corrupt/);
    assert.ok(readFileSync(path).equals(damaged));
    for (const file of [`${path}-wal`, `${path}-shm`, path].filter(existsSync)) {
      renameSync(file, `${file}.old`);
    }
    await assertRecovers(workspace, client);
  });
}

async function failToWrite(workspace, args, room, file) {
  const command = workspace.start(args, "pipe", [...survivingLimit, ...roomFor(room)]);
  const [stderr, [status]] = await Promise.all([text(command.stderr), once(command, "exit")]);
  assert.equal(status, 2);
  assert.ok(stderr.includes(`Cannot write ${file}: File too large`), stderr);
}

test("a write that fails or is killed half-way leaves the config as it was", async (t) => {
  const workspace = await usedWorkspace(t);
  const path = workspace.path("home", "config.json");
  const before = readFileSync(path, "utf8");
  const args = ["grant", "add", "tested", "new"];

  await failToWrite(workspace, args, 100, path);
  assert.equal(readFileSync(path, "utf8"), before);

  const [, signal] = await once(workspace.start(args, "ignore", roomFor(100)), "exit");
  assert.equal(signal, "SIGXFSZ");
  assert.equal(readFileSync(path, "utf8"), before);

  workspace.toolsluice(...args);
  assert.match(readFileSync(path, "utf8"), /"label": "new"/);
});

test("a write that fails half-way leaves no part of a policy", async (t) => {
  const workspace = await usedWorkspace(t);
  const folder = workspace.path("home", "policies", "large");
  const args = ["server", "add", "large", "--", ...plainServer(workspace), "500"];
  await failToWrite(workspace, args, 4096, `${folder}/default.json`);
  assert.deepEqual(readdirSync(folder), []);
  assert.match(workspace.toolsluice("server", "list"), /large/);
});
