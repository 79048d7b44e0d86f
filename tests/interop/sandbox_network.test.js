import assert from "node:assert/strict";
import * as childProcess from "node:child_process";
import { randomBytes } from "node:crypto";
import * as dgram from "node:dgram";
import * as dns from "node:dns/promises";
import { once } from "node:events";
import * as net from "node:net";
import { test } from "node:test";
import { Sandboxed, listener, users } from "./support/sandboxed.js";

// These run inside the server.
const connectTo = (place) =>
  new Promise((resolve, reject) => net.connect(place).on("connect", () => resolve("connected")).on("error", reject));
const get = async (url) => (await fetch(url)).text();
const curl = (...args) =>
  new Promise((resolve) => childProcess.execFile("curl", ["-sS", ...args], (_, output, errors) => resolve(output + errors)));

/** A proxy of the user's own, which answers for every host itself and keeps what it was asked. */
async function ownProxy(t, home) {
  const asked = [];
  const proxy = await listener(t, undefined, (request, response) => {
    asked.push(`${request.method} ${request.url} ${request.headers["proxy-authorization"]}`);
    response.end("proxied");
  });
  proxy.on("connect", (request, socket) => {
    asked.push(`CONNECT ${request.url}`);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.once("data", () => socket.end("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ntunnelled"));
  });
  home.env.http_proxy = home.env.https_proxy = `http://me:word@127.0.0.1:${proxy.port}`;
  return asked;
}

for (const user of users) {
  test(`as ${user}, with no hosts nothing is reached by TCP, UDP, a Unix socket or the proxy`, async (t) => {
    const home = new Sandboxed(t, { user });
    const abstract = `\0toolsluice-${randomBytes(8).toString("hex")}`;
    const listeners = [await listener(t), await listener(t, { path: home.path("outside.sock") }), await listener(t, { path: abstract, writableAll: false })];
    const udp = dgram.createSocket("udp4").bind(0, "127.0.0.1");
    t.after(() => udp.close());
    await once(udp, "listening");
    const inside = await home.run({ sandbox: {} });
    const { port } = listeners[0];

    assert.equal(await inside(connectTo, { host: "127.0.0.1", port }), "ECONNREFUSED");
    assert.equal(await inside(connectTo, home.path("outside.sock")), "ENOENT");
    assert.equal(await inside(connectTo, abstract), "ECONNREFUSED");
    assert.match(await inside(curl, "--noproxy", "", `http://127.0.0.1:${port}/`), /does not let this server reach 127\.0\.0\.1/);
    assert.match(await inside(curl, "--noproxy", "", "--proxytunnel", `http://127.0.0.1:${port}/`), /403/);
    assert.equal(await inside((name) => dns.lookup(name), "leak.example.test"), "ENOTFOUND");
    await inside((to) => new Promise((sent) => dgram.createSocket("udp4").unref().send("inside", to, "127.0.0.1", sent)), udp.address().port);
    udp.send("outside", udp.address().port, "127.0.0.1");
    assert.equal(String((await once(udp, "message"))[0]), "outside");
    assert.deepEqual(listeners.map((each) => each.reached), [0, 0, 0]);

    const rows = home.refusals();
    assert.deepEqual(rows.map((row) => row.arguments.host).sort(), ["127.0.0.1", "leak.example.test"]);
    assert.deepEqual([rows[0].decision, rows[0].rule], ["deny", "/sandbox/hosts"]);
  });

  test(`as ${user}, a listed host is reached at its listed port, with or without the proxy`, async (t) => {
    const home = new Sandboxed(t, { user });
    const [listed, otherPort] = [await listener(t), await listener(t)];
    const otherAddress = await listener(t, { host: "127.0.0.2", port: listed.port });
    const inside = await home.run({ sandbox: { hosts: [`localhost:${listed.port}`] } });

    assert.equal(await inside(curl, "--noproxy", "", `http://localhost:${listed.port}/`), "reached");
    assert.equal(await inside(curl, "--noproxy", "", "--proxytunnel", `http://localhost:${listed.port}/`), "reached");
    assert.equal(await inside(curl, "--noproxy", "*", `http://localhost:${listed.port}/`), "reached");
    assert.match(await inside(curl, "--noproxy", "", `http://localhost:${otherPort.port}/`), /does not let/);
    assert.match(await inside(curl, `http://127.0.0.2:${listed.port}/`), /does not let/);
    assert.match(await inside(curl, "--noproxy", "*", `http://127.0.0.2:${listed.port}/`), /curl: \(5[256]\)/);
    assert.deepEqual([otherPort.reached, otherAddress.reached], [0, 0]);
  });
}

test("a server reaches a helper of its own on loopback", async (t) => {
  const home = new Sandboxed(t);
  const inside = await home.run({ sandbox: {} });
  await inside(() => new Promise((resolve) => net.createServer((socket) => socket.end("HTTP/1.0 200 OK\r\n\r\nown").resume()).listen(9222, "127.0.0.1", resolve).unref()));
  assert.equal(await inside(curl, "http://localhost:9222/"), "own");
  assert.deepEqual(home.refusals(), []);
});

test("a program that uses no proxy is told nothing at a port that is not listed, so the log tells", async (t) => {
  const home = new Sandboxed(t);
  const { port } = await listener(t);
  const inside = await home.run({ sandbox: { hosts: ["localhost", "db.example.test"] } });

  assert.equal(await inside(curl, `http://localhost:${port}/`), "reached");
  assert.equal(await inside(connectTo, { host: "127.0.0.1", port }), "ECONNREFUSED");
  assert.equal(await inside(connectTo, { host: "db.example.test", port: 5432 }), "ECONNREFUSED");
  await inside(() => {});
  const expected = [{ host: "localhost", port, needs_port: true }, { host: "db.example.test", port: 5432, needs_port: true }];
  assert.deepEqual(home.refusals().map((row) => row.arguments), expected);
});

test("a listed name reaches a private address only if that is listed too", async (t) => {
  const home = new Sandboxed(t, { files: { hosts: "127.0.0.1 inner.example.test\n" } });
  const inner = await listener(t);
  const launcher = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", home.path("hosts"), "/etc/hosts"];
  const inside = await home.run({ sandbox: { hosts: ["*.example.test"] } }, { launcher });
  const url = `http://inner.example.test:${inner.port}/`;

  assert.match(await inside(curl, url), /leads to the private address 127\.0\.0\.1/);
  assert.deepEqual(home.refusals()[0].arguments, { host: "inner.example.test", port: inner.port, address: "127.0.0.1" });
  assert.equal(inner.reached, 0);
  home.setPolicy({ sandbox: { hosts: ["*.example.test", "127.0.0.0/8"] } });
  assert.equal(await inside(curl, url), "reached");
});

test("the user's own proxy carries what is listed, also for a program that knows of no proxy, and nothing else", async (t) => {
  const home = new Sandboxed(t, { files: { hosts: "203.0.113.7 api.example.test\n" } });
  const asked = await ownProxy(t, home);
  const launcher = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", home.path("hosts"), "/etc/hosts"];
  const inside = await home.run({ sandbox: { hosts: ["api.example.test"] } }, { launcher });
  const twoRequests = () =>
    new Promise((resolve) => {
      const socket = net.connect(new URL(process.env.http_proxy).port, "127.0.0.1").on("close", resolve).resume();
      socket.write("GET http://api.example.test/first HTTP/1.1\r\n\r\nGET http://other.example.test/ HTTP/1.1\r\nHost: x\r\n\r\n");
    });

  assert.equal(await inside(curl, "http://api.example.test/a?b"), "proxied");
  assert.equal(await inside(curl, "--noproxy", "*", "http://api.example.test/direct"), "proxied");
  assert.equal(await inside(curl, "--proxytunnel", "http://api.example.test:443/"), "tunnelled");
  assert.equal(await inside(curl, "--noproxy", "*", "http://api.example.test:443/"), "tunnelled");
  assert.equal(await inside(get, "http://api.example.test:443/"), "tunnelled");
  assert.match(await inside(curl, "http://other.example.test/"), /does not let/);
  await inside(twoRequests);
  const plain = (path) => `GET http://api.example.test${path} Basic ${btoa("me:word")}`;
  assert.deepEqual(asked, [plain("/a?b"), plain("/direct"), ...Array(3).fill("CONNECT api.example.test:443"), plain("/first")]);
  assert.doesNotMatch(JSON.stringify(await inside(() => process.env)), /me:word/);
});

test("large bodies pass whole in both directions, and more connections than are served at once all get their turn", async (t) => {
  const home = new Sandboxed(t);
  const echo = await listener(t, undefined, (request, response) => request.pipe(response));
  const inside = await home.run({ sandbox: { hosts: [`127.0.0.1:${echo.port}`] } });
  const post = async (url, count, size) => {
    const one = async () => (await (await fetch(url, { method: "POST", body: Buffer.alloc(size, 7), headers: { connection: "close" } })).arrayBuffer()).byteLength;
    return (await Promise.all(Array.from({ length: count }, one))).filter((length) => length === size).length;
  };

  assert.equal(await inside(post, `http://127.0.0.1:${echo.port}/`, 2, 20_000_000), 2);
  assert.equal(await inside(post, `http://127.0.0.1:${echo.port}/`, 300, 10), 300);
});

test("a server that makes names up does not flood the log", async (t) => {
  const home = new Sandboxed(t);
  const inside = await home.run({ sandbox: {} });
  await inside(() => Promise.allSettled(Array.from({ length: 30 }, (_, index) => dns.resolve4(`${index}.example.test`))));
  await inside(() => {});
  assert.equal(home.refusals().length, 20);
});

/** Runs a command as on a kernel from before Landlock: a filter fails system call 444 with ENOSYS. */
function withoutLandlock(home) {
  home.write({ filter: Buffer.from("2000000000000000" + "15000001bc010000" + "0600000026000500" + "060000000000ff7f", "hex") });
  return ["sh", "-c", 'exec bwrap --dev-bind / / --seccomp 9 "$@" 9<"$0"', home.path("filter")];
}

for (const [kernel, launcherIn] of Object.entries({ "this kernel": () => [], "an older kernel": withoutLandlock })) {
  test(`with all hosts on ${kernel}, the network is the machine's, without the abstract sockets of the user's session`, async (t) => {
    const home = new Sandboxed(t);
    const abstract = `\0toolsluice-${randomBytes(8).toString("hex")}`;
    const [web, bus] = [await listener(t), await listener(t, { path: abstract, writableAll: false })];
    const inside = await home.run({ sandbox: { hosts: "all" } }, { launcher: launcherIn(home) });

    assert.equal(await inside(get, `http://127.0.0.1:${web.port}/`), "reached");
    assert.match(await inside(connectTo, abstract), launcherIn === withoutLandlock ? /EACCES/ : /EPERM|EACCES/);
    assert.equal(await inside(() => childProcess.execSync("echo piped").toString()), "piped\n");
    assert.equal(bus.reached, 0);
  });
}
