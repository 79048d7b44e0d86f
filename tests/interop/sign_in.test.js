// `server login` against a real authorization server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { toolNames, v1 } from "./support/clients.js";
import { RemoteWorkspace, failsWith, succeeds } from "./support/signing_in.js";

const browser = `"${process.execPath}" "${fileURLToPath(new URL("support/browser.js", import.meta.url))}"`;

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

test("a server that needs a sign-in is added, signed in to through $BROWSER, and given its policy", async (t) => {
  const workspace = await RemoteWorkspace.start(t);
  const { server } = workspace;
  const added = succeeds(await workspace.command(["server", "add", "tested", "--url", server.url]));
  assert.match(added, /needs a sign-in: run 'toolsluice server login tested'/);
  assert.match(workspace.toolsluice("server", "list"), /needs sign-in +\(recommended on first contact\)/);

  const env = { BROWSER: `no-such-browser:${browser} %s` };
  const printed = succeeds(await workspace.command(["server", "login", "tested"], { env }));
  assert.ok(printed.includes(`\n${server.issuer}/authorize?`), printed);
  assert.match(printed, /No system keychain is in use/);
  assert.deepEqual(server.registrations.map((client) => client.application_type), ["native"]);
  const [{ scope, resource, code_challenge_method: method }] = server.authorizations;
  assert.deepEqual([scope, resource, method], ["read offline_access", server.url, "S256"]);
  assert.equal(server.tokenRequests[0].resource, server.url);

  assert.ok((await toolNames(await workspace.connect(v1, "stdio"))).includes("read_note"));
  assert.match(workspace.toolsluice("server", "list"), /added +\S+\.json/);
  succeeds(await workspace.command(["scan", "--url", server.url]));

  succeeds(await workspace.login());
  assert.equal(server.registrations.length, 1);
  succeeds(await workspace.command(["server", "logout", "tested"]));
  failsWith(await workspace.scan(), /needs a sign-in/);
  assert.deepEqual(server.secrets.flatMap((secret) => workspace.filesHolding(secret)), []);
});

test("the gateways never open a browser", async (t) => {
  const workspace = await RemoteWorkspace.start(t);
  writeFileSync(workspace.path("browser"), `#!/bin/sh\ntouch "$0.opened"\n`, { mode: 0o700 });
  workspace.env.BROWSER = workspace.path("browser");
  await workspace.add();
  for (const front of ["stdio", "http"]) {
    await assert.rejects(workspace.connect(v1, front), /needs a sign-in.*toolsluice server login tested/);
  }
  assert.ok(!existsSync(workspace.path("browser.opened")));
});

const wellKnown = "/.well-known/oauth-protected-resource";
for (const [name, options] of Object.entries({
  "resource metadata under the server's path": { resourcePath: `${wellKnown}/mcp`, namesResourcePath: false },
  "resource metadata at the root": { resourcePath: wellKnown, namesResourcePath: false },
  "an issuer with a path": { issuerPath: "/tenant" },
  "a 2025-03-26 server's metadata": { resourcePath: null },
  "a 2025-03-26 server's default endpoints": { resourcePath: null, metadata: null },
  "a client secret from registration": { metadata: { token_endpoint_auth_methods_supported: ["client_secret_post"] } },
})) {
  test(`signs in with ${name}`, async (t) => {
    assert.match(succeeds(await (await RemoteWorkspace.signedIn(t, options)).scan()), /read_note/);
  });
}

for (const [name, options, message] of [
  ["another server's resource", { resource: { resource: "http://127.0.0.1/mcp" } }, /not its own address/],
  ["no authorization server", { resource: { authorization_servers: [] } }, /names no authorization server/],
  ["another issuer's metadata", { metadata: { issuer: "http://127.0.0.1/other" } }, /calls itself/],
  ["no PKCE", { metadata: { code_challenge_methods_supported: undefined } }, /does not offer PKCE/],
  ["a page that is no web page", { metadata: { authorization_endpoint: "file:///nothing" } }, /not a web address/],
]) {
  test(`stops before the browser at ${name}`, async (t) => {
    const workspace = await RemoteWorkspace.start(t, options);
    await workspace.add();
    failsWith(await workspace.login(), message);
    assert.deepEqual(workspace.server.authorizations, []);
  });
}

test("a refusal, a wrong issuer and a wrong state bring no token", async (t) => {
  const workspace = await RemoteWorkspace.start(t);
  const { server } = workspace;
  await workspace.add();
  const otherIssuer = (url) => url.searchParams.set("iss", `${server.issuer}/`);
  failsWith(await workspace.login({ onCallback: otherIssuer }), /as its issuer/);
  failsWith(await workspace.login({ onCallback: (url) => url.searchParams.delete("iss") }), /as its issuer/);
  server.consents = false;
  failsWith(await workspace.login(), /refused \(access_denied: The user said no\)/);
  assert.doesNotMatch((await workspace.login({ onCallback: otherIssuer })).text, /said no/);
  assert.deepEqual(server.tokenRequests, []);

  server.consents = true;
  const strayVisitFirst = async (url) => {
    const stray = new URL(url);
    stray.searchParams.set("state", "other");
    stray.searchParams.set("code", "other");
    assert.equal((await fetch(stray)).status, 400);
  };
  succeeds(await workspace.login({ onCallback: strayVisitFirst }));
  assert.equal(server.tokenRequests.length, 1);
});

test("a client of the user's own is asked for, used and remembered", async (t) => {
  const secret = "made-up: secret+1";
  const client = {
    client_id: "mine",
    client_secret: secret,
    application_type: "native",
    grant_types: ["authorization_code", "refresh_token"],
    redirect_uris: ["http://127.0.0.1:7584/callback"],
  };
  const workspace = await RemoteWorkspace.start(t, { clients: [client] });
  await workspace.add();
  failsWith(await workspace.login(), /needs a client ID.*127\.0\.0\.1:7584\/callback.*--client-id/);
  const options = ["--client-id", "mine", "--client-secret-env", "SECRET", "--port", String(await freePort())];
  failsWith(await workspace.login({ options }), /variable that is set/);
  failsWith(await workspace.login({ options, env: { SECRET: "wrong" } }), /gave no token \(invalid_client/);
  succeeds(await workspace.login({ options, env: { SECRET: secret } }));
  succeeds(await workspace.login());
  await workspace.server.dropAccessTokens();
  succeeds(await workspace.scan());
  assert.match(workspace.filesHolding(secret).join(), /^home\/secrets\/\w+$/);
});
