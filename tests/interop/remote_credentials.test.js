// A remote server's credentials: where they come from, and where they must not go.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { test } from "node:test";
import { textOf } from "./support/clients.js";
import { RawClient, command } from "./support/remote.js";
import { gatewayBefore, permissiveWorkspace, scriptedServer, sessionWith, workspaceServing } from "./support/scripted_remote.js";

const call = { name: "tool", arguments: {} };
const secret = "s3cret-value";
const withBearer = { options: ["--bearer-env", "TOKEN"], env: { TOKEN: secret } };

test("headers go with every request", async (t) => {
  const options = ["--header", "X-Plain: a: b", "--header-env", "X-Key=KEY", ...withBearer.options];
  const { client, server } = await sessionWith(t, undefined, { options, env: { KEY: "key\n", TOKEN: secret } });
  await client.ask("ping");
  await client.close();
  assert.deepEqual(new Set(server.seen.map(({ verb }) => verb)), new Set(["POST", "GET", "DELETE"]));
  for (const { headers } of server.seen) {
    assert.deepEqual([headers["x-plain"], headers["x-key"], headers.authorization], ["a: b", "key", `Bearer ${secret}`]);
  }
});

test("a variable that is missing, or holds a line break, is a clear error and nothing is sent", async (t) => {
  const server = await scriptedServer(t);
  const scan = (env) => command(permissiveWorkspace(t), ["scan", "--url", server.url, ...withBearer.options], env);
  assert.match((await scan({})).err, /needs the environment variable TOKEN, which is not set/);
  const { err, status } = await scan({ TOKEN: `${secret}\r\nX-Other: 1` });
  assert.match(err, /Authorization needs a value, on one line/);
  assert.deepEqual([status, err.includes(secret), server.seen], [2, false, []]);
});

test("a token that is given in place of its variable's name is not repeated", async (t) => {
  const server = await scriptedServer(t);
  for (const token of [secret, "key_0123456789abcdefABCDEF"]) {
    const { err } = await command(permissiveWorkspace(t), ["scan", "--url", server.url, "--bearer-env", token]);
    assert.ok(err.includes("not its value") && !err.includes(token), err);
  }
});

test("a URL's user and password are sent without waiting for a challenge", async (t) => {
  const server = await scriptedServer(t);
  await command(permissiveWorkspace(t), ["scan", "--url", server.url.replace("//", "//me:p%40ss@")]);
  assert.equal(server.seen[0].headers.authorization, `Basic ${btoa("me:p@ss")}`);
});

test("a URL beside --server replaces the stored one, headers and all, and keeps the name", async (t) => {
  const [stored, given] = [await scriptedServer(t), await scriptedServer(t)];
  const workspace = await workspaceServing(t, stored, "--header", "X-Stored: 1");
  const client = new RawClient(t, workspace, ["--server", "tested", "--url", given.url]);
  await client.ask("tools/call", call);
  await client.close();
  assert.deepEqual(stored.all("tools/call"), []);
  assert.equal(given.all("tools/call")[0].headers["x-stored"], undefined);
  assert.equal(workspace.log().at(-1).server, "tested");
});

test("a command beside --server gets nothing of the stored environment", async (t) => {
  const workspace = await workspaceServing(t, await scriptedServer(t));
  const path = workspace.path("home", "config.json");
  const config = JSON.parse(readFileSync(path, "utf8"));
  const { url, ...stored } = config.servers.tested;
  config.servers.tested = { ...stored, command: "sh", args: ["-c", 'echo "[$ADDRESS]" >&2'], env: { ADDRESS: url } };
  writeFileSync(path, JSON.stringify(config));
  const scan = async (...words) => (await command(workspace, ["scan", "--server", "tested", ...words])).err;
  assert.match(await scan(), /\[http/);
  assert.match(await scan("--", "sh", ...config.servers.tested.args), /\[\]/);
});

test("a redirect within the origin is followed", async (t) => {
  const { client, server } = await sessionWith(t, (x) => x.url === "/mcp" && x.status(307, { Location: "/mcp/" }), withBearer);
  assert.equal(textOf((await client.ask("tools/call", call)).result), "ran");
  assert.equal(server.all("tools/call").at(-1).headers.authorization, `Bearer ${secret}`);
});

for (const [name, [script, complaint]] of Object.entries({
  "a redirect": [(x, other) => x.status(307, { Location: other }), /redirects to http:\/\/127/],
  "the endpoint of HTTP+SSE": [
    (x, other) => (x.verb === "GET" ? x.stream().write(`event: endpoint\ndata: ${other}\n\n`) : x.status(405)),
    /another origin/,
  ],
})) {
  test(`${name} to another origin is refused`, async (t) => {
    const other = await scriptedServer(t);
    const { client } = await gatewayBefore(t, (x) => script(x, other.url), withBearer);
    assert.match((await client.ask("ping")).error.message, complaint);
    assert.deepEqual(other.seen, []);
  });
}

for (const [status, challenge] of [[400], [401, 'Bearer realm="upstream"'], [401, 'Basic realm="upstream"'], [403, "Bearer upstream"], [500]]) {
  test(`HTTP ${status} ${challenge ?? ""} becomes an error with no secret and no challenge`, async (t) => {
    const refuse = (x) => {
      const error = { code: 1, message: `Bad ${x.headers.authorization} ${challenge}`, data: x.headers };
      return x.json({ id: status === 500 ? x.id : null, error }, status, challenge && { "WWW-Authenticate": challenge });
    };
    const { client, server } = await sessionWith(t, (x) => x.method === "tools/call" && refuse(x), withBearer);
    const { error } = await client.ask("tools/call", call);
    assert.match(error.message, status === 500 ? /^Bad …/ : new RegExp(`HTTP status ${status}`));
    assert.doesNotMatch(JSON.stringify(error) + client.stderr, new RegExp(`${secret}|upstream`));
    assert.equal(server.all("tools/call").length, 1);
  });
}

test("a server that is down is named, without the secrets in its URL", async (t) => {
  // The near end of a connection: a port that is ours, and on which nothing listens.
  const holder = connect(new URL((await scriptedServer(t)).url).port, "127.0.0.1");
  t.after(() => holder.destroy());
  await once(holder.on("error", () => {}), "connect");
  const host = `127.0.0.1:${holder.localPort}`;
  const { err } = await command(permissiveWorkspace(t), ["scan", "--url", `http://me:${secret}@${host}/mcp?key=${secret}`]);
  assert.ok(err.includes(`Cannot reach ${host}: Connection refused`) && !err.includes(secret), err);
});

test("the system's proxy is used, but not for loopback", async (t) => {
  const [proxy, local] = [await scriptedServer(t), await scriptedServer(t)];
  const scan = (url) => command(permissiveWorkspace(t), ["scan", "--url", url], { http_proxy: new URL(proxy.url).origin });
  assert.equal((await scan(local.url)).status, 0);
  assert.deepEqual(proxy.seen, []);
  // Not a loopback address, yet one that leads nowhere but to the test's own server.
  const url = local.url.replace("127.0.0.1", "0.0.0.0");
  assert.equal((await scan(url)).status, 0);
  assert.equal(proxy.seen[0].url, url);
});

test("a certificate must be trusted and name the host before anything is sent", async (t) => {
  const workspace = permissiveWorkspace(t);
  const [key, cert] = [workspace.path("key.pem"), workspace.path("cert.pem")];
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], { stdio: "ignore" });
  const server = await scriptedServer(t, undefined, { key: readFileSync(key), cert: readFileSync(cert) });
  const scan = (url, env) => command(workspace, ["scan", "--url", url], env);

  assert.match((await scan(server.url)).err, /Cannot reach .*self-signed/);
  assert.match((await scan(server.url.replace("127.0.0.1", "localhost"), { SSL_CERT_FILE: cert })).err, /host name/);
  assert.deepEqual(server.seen, []);
  assert.equal((await scan(server.url, { SSL_CERT_FILE: cert })).status, 0);
});
