// What becomes of a sign-in while gateways use it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { v1 } from "./support/clients.js";
import { RemoteWorkspace, failsWith, outcomeOf, succeeds } from "./support/signing_in.js";

test("a token that has expired is refreshed before it is used", async (t) => {
  const workspace = await RemoteWorkspace.start(t);
  const { server } = workspace;
  await workspace.add();
  const before = Date.now();
  succeeds(await workspace.login());
  const after = Date.now();

  // The token lasts an hour, and is due a minute before its end. Ageing the record stands in for that hour.
  const file = workspace.path(workspace.filesHolding(server.secrets.at(-1))[0]);
  const signIn = JSON.parse(readFileSync(file));
  const issuedAt = Math.floor(signIn.refresh_at_us / 1000) - 59 * 60_000;
  assert.ok(before <= issuedAt && issuedAt <= after, `${issuedAt} is outside ${before} to ${after}`);
  writeFileSync(file, JSON.stringify({ ...signIn, refresh_at_us: signIn.refresh_at_us - 60 * 60_000_000 }));
  await server.dropAccessTokens();

  server.refusals = 0;
  server.tokenRequests.length = 0;
  succeeds(await workspace.scan());
  assert.deepEqual([server.refreshes, server.refusals], [1, 0]);
  assert.equal(server.tokenRequests.at(-1).resource, server.url);
});

test("several processes refresh a rotating token once, and send each call once", async (t) => {
  const workspace = await RemoteWorkspace.signedIn(t);
  const { server } = workspace;
  const clients = await Promise.all(["stdio", "stdio", "stdio", "http"].map((front) => workspace.connect(v1, front)));
  for (const round of [1, 2, 3]) {
    await server.dropAccessTokens();
    const outcomes = await Promise.all([...clients, ...clients].map((client) => outcomeOf(client, "read_note")));
    assert.deepEqual(outcomes, Array(8).fill("read_note ran"));
    assert.deepEqual([server.refreshes, server.calls.length], [round, round * 8]);
  }
  const holders = server.secrets.map((secret) => workspace.filesHolding(secret).join());
  assert.deepEqual(holders.slice(0, -2), Array(6).fill(""));
  holders.slice(-2).forEach((files) => assert.match(files, /^home\/secrets\/\w+$/));
});

test("an outage keeps the sign-in, a revocation ends it, and a running gateway takes up the next", async (t) => {
  const workspace = await RemoteWorkspace.signedIn(t);
  const { server } = workspace;
  const client = await workspace.connect(v1, "stdio");
  server.isTokenEndpointDown = true;
  await server.dropAccessTokens();
  assert.match(await outcomeOf(client, "read_note"), /could not be renewed \(HTTP status 503\)/);
  server.isTokenEndpointDown = false;
  assert.equal(await outcomeOf(client, "read_note"), "read_note ran");

  await server.revokeGrants();
  assert.match(await outcomeOf(client, "read_note"), /has ended.*server login tested/);
  assert.match(await outcomeOf(client, "read_note"), /has ended/);
  assert.equal(server.refreshes, 2);
  succeeds(await workspace.login());
  assert.equal(await outcomeOf(client, "read_note"), "read_note ran");
});

test("a server that refuses a fresh token is not asked for ever", async (t) => {
  const workspace = await RemoteWorkspace.signedIn(t);
  workspace.server.refusesEveryToken = true;
  failsWith(await workspace.scan(), /server login tested/);
  assert.equal(workspace.server.refreshes, 1);
});

test("more scopes are added to the old ones, and asked for once", async (t) => {
  const workspace = await RemoteWorkspace.signedIn(t);
  const client = await workspace.connect(v1, "stdio");
  assert.match(await outcomeOf(client, "write_note"), /more permissions for this \(write\).*server login tested/);
  assert.match(await outcomeOf(client, "drop_notes"), /more permissions for this \(admin\)/);
  assert.equal(await outcomeOf(client, "read_note"), "read_note ran");
  succeeds(await workspace.login());
  const asked = workspace.server.authorizations.at(-1).scope.split(" ").sort();
  assert.deepEqual(asked, ["admin", "offline_access", "read", "write"]);
  assert.equal(await outcomeOf(client, "write_note"), "write_note ran");
  assert.match(await outcomeOf(client, "drop_notes"), /was not granted \(admin\)/);
});
