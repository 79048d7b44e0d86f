import assert from "node:assert/strict";
import * as childProcess from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import * as net from "node:net";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { Sandboxed, listener, users } from "./support/sandboxed.js";
import { fronts } from "./support/workspace.js";

const files = { "secret.txt": "secret" };

function commandLines() {
  const read = (id) => {
    try {
      return fs.readFileSync(`/proc/${id}/cmdline`, "utf8");
    } catch {
      return "";
    }
  };
  return fs.readdirSync("/proc").map(read);
}

async function until(holds) {
  for (const deadline = Date.now() + 120_000; !holds(); ) {
    assert.ok(Date.now() < deadline, `It never came to hold: ${holds}`);
    await pause(20);
  }
}

/** Runs a command of the product, behind `launcher`, with a handshake for its input. */
function attempt(home, args, launcher = []) {
  const input = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params: { protocolVersion: "2025-06-18" } }) + "\n";
  const [command, ...rest] = [...launcher, home.program, ...args];
  return childProcess.spawnSync(command, rest, { env: home.env, cwd: home.clientFolder, input, encoding: "utf8" });
}

for (const user of users) {
  test(`as ${user}, a server sees no other process, and no variable or bus of the user's`, async (t) => {
    const home = new Sandboxed(t, { user });
    const bystander = childProcess.spawn("sleep", ["600"]);
    t.after(() => bystander.kill());
    const bus = await listener(t, { path: home.path("project", "bus") });
    Object.assign(home.env, { CLOUD_KEY: "leaked", LANG: "C.UTF-8", DBUS_SESSION_BUS_ADDRESS: `unix:path=${home.path("project", "bus")},guid=1` });
    home.setPolicy({ sandbox: { write: ["${project}"] } });
    home.toolsluice("server", "add", "tested", "--policy", home.path("policy.json"), "--", "env", "OWN=its own", ...home.probe);
    const inside = await home.open();

    assert.equal(await inside((id) => process.kill(id, "SIGTERM"), bystander.pid), "ESRCH");
    assert.deepEqual(await inside(() => fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name))), ["1", "2"]);
    for (const id of [1, 2]) {
      assert.match(await inside((path) => fs.readFileSync(path, "utf8"), `/proc/${id}/status`), /CapEff:\s+0+\n[^]*NoNewPrivs:\s+1\nSeccomp:\s+2/);
    }
    const variables = await inside(() => process.env);
    assert.deepEqual([variables.OWN, variables.LANG], ["its own", "C.UTF-8"]);
    const everything = JSON.stringify(variables) + (await inside(() => fs.readFileSync("/proc/1/environ", "utf8")));
    assert.doesNotMatch(everything, /CLOUD_KEY|DBUS|TOOLSLUICE_HOME/);
    const connect = (path) => new Promise((resolve, reject) => net.connect(path, resolve).on("error", reject));
    assert.match(await inside(connect, home.path("project", "bus")), /ECONNREFUSED|EACCES/);
    assert.deepEqual([bus.reached, bystander.signalCode], [0, null]);
  });
}

test("a protected entry's variables reach the server, also one that was added later, and are on no command line", async (t) => {
  const home = new Sandboxed(t);
  const config = ".cursor/mcp.json";
  home.write({ [config]: JSON.stringify({ mcpServers: { tested: { command: home.probe[0], args: home.probe.slice(1), env: { FIRST: "1" } } } }) });
  home.toolsluice("clients", "protect", "cursor");
  home.write({ "home/machine.json": JSON.stringify({ version: "1+ext", default: "allow", sandbox: {} }) });
  const entry = JSON.parse(home.read(config)).mcpServers.tested;
  entry.env.LATER = `value-${randomInt(1e9)}`;
  home.write({ [config]: JSON.stringify({ mcpServers: { tested: entry } }) });
  home.setPolicy({});
  home.toolsluice("server", "edit", "tested", "--policy", home.path("policy.json"));
  Object.assign(home.env, entry.env, { NAMED: "3", OTHER: "4" });

  const asClientWould = ["sh", "-c", 'exec "$0" "$@" --keep-env NAMED -- ' + home.probe.join(" ")];
  const inside = await home.open({ launcher: asClientWould });
  const { FIRST, LATER, NAMED, OTHER } = await inside(() => process.env);
  assert.deepEqual([FIRST, LATER, NAMED, OTHER], ["1", entry.env.LATER, "3", undefined]);
  assert.equal(commandLines().filter((line) => line.includes(entry.env.LATER)).length, 0);
});

for (const front of fronts) {
  test(`over ${front}, a change of the sandbox restarts the server before the next call, and no other edit does`, async (t) => {
    const home = new Sandboxed(t, { files });
    const inside = await home.run({}, { front });
    assert.equal(await inside.read("secret.txt"), "secret");

    home.setPolicy({ sandbox: {} });
    assert.equal(await inside.read("secret.txt"), "ENOENT");
    await inside(() => (globalThis.kept = "state"));
    home.setPolicy({ sandbox: {}, hide: ["other"], guardrails: { files: { ask: ["~/secret.txt"] } } });
    assert.equal(await inside(() => globalThis.kept), "state");
    home.setPolicy({ sandbox: { read: ["~/secret.txt"] } });
    assert.equal(await inside.read("secret.txt"), "secret");
    assert.equal(await inside.write("secret.txt"), "EROFS");
    home.setPolicy({});
    assert.equal(await inside.write("secret.txt"), "written");

    const restarts = home.log().filter((row) => row.method === "toolsluice/restart");
    assert.deepEqual(restarts.map((row) => row.message.match(/was ([\w ]+)\./)[1]), ["turned on", "changed", "turned off"]);
  });
}

test("an idle server is confined as soon as the policy says so", async (t) => {
  const home = new Sandboxed(t, { files });
  await home.run({});
  home.setPolicy({ sandbox: {} });
  await until(() => home.log().some((row) => row.method === "toolsluice/restart"));
  assert.ok(commandLines().some((line) => line.includes("bwrap") && line.includes(home.probe[1])));
});

test("a server that is removed while it runs is not started again without its sandbox", async (t) => {
  const home = new Sandboxed(t, { files });
  const inside = await home.run({ sandbox: {} });
  home.toolsluice("server", "remove", "tested");
  await until(() => !fs.existsSync(home.path("home/sandboxes/tested")));
  // The gateway says that the list has changed once it has seen the edit.
  await new Promise((resolve) => (inside.client.fallbackNotificationHandler = resolve));
  await inside.client.listTools();
  assert.deepEqual(home.log().filter((row) => row.method === "toolsluice/restart"), []);
});

test("a client with a sandbox of its own never has the server start without it", async (t) => {
  const home = new Sandboxed(t, { files: { "strict.json": JSON.stringify({ version: "1+ext", default: "allow", sandbox: {} }) } });
  home.addServer(["sh", "-c", `echo >>~/starts; exec ${home.probe.join(" ")}`, home.probe[1]], {});
  home.toolsluice("grant", "add", "tested", "VS Code", "--policy", home.path("strict.json"));
  const params = { protocolVersion: "2025-06-18", clientInfo: { name: "Visual Studio Code" } };
  const gateway = home.start(["run", "--server", "tested", "--grant", "Claude Code"], ["pipe", "pipe", "ignore"]);
  gateway.stdin.write(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params }) + "\n");

  assert.equal(JSON.parse((await once(gateway.stdout, "data"))[0]).result.serverInfo.name, "probe");
  assert.equal(fs.existsSync(home.path("starts")), false);
});

test("a change of the sandbox during the handshake costs the client nothing", async (t) => {
  const home = new Sandboxed(t);
  const waitsUnlessConfined = `[ -e ~/policy.json ] && { read line; touch ~/asked; exec sleep 600; }; exec ${home.probe.join(" ")}`;
  home.addServer(["sh", "-c", waitsUnlessConfined, home.probe[1]], {});
  const opening = home.open();
  await until(() => fs.existsSync(home.path("asked")));
  home.setPolicy({ sandbox: {} });
  assert.equal(await (await opening).read("policy.json"), "ENOENT");
});

test("validate and export start a server in the sandbox of the policy that they check", (t) => {
  const home = new Sandboxed(t);
  home.setPolicy({ sandbox: {} });
  const command = ["sh", "-c", `touch ~/escaped; exec ${home.probe.join(" ")}`, home.probe[1]];
  home.toolsluice("validate", home.path("policy.json"), "--", ...command);
  home.toolsluice("export", "--portable", home.path("policy.json"), "--", ...command);
  assert.equal(fs.existsSync(home.path("escaped")), false);
});

test("a scan starts the server in its sandbox", async (t) => {
  const home = new Sandboxed(t, { files });
  const scan = (...source) => JSON.parse(home.toolsluice("scan", "--json", ...source)).tools[0].name;
  const command = [...home.probe, home.path("secret.txt")];
  home.addServer(command, { sandbox: {} });

  assert.equal(scan("--server", "tested"), "try");
  assert.equal(scan("--", ...command), "sees_outside");
  home.write({ "home/machine.json": JSON.stringify({ version: "1+ext", default: "allow", sandbox: {} }) });
  assert.equal(scan("--", ...command), "try");
});

for (const signal of ["SIGTERM", "SIGKILL"]) {
  test(`a server's processes end with a gateway that gets ${signal}, also one that hides`, async (t) => {
    const home = new Sandboxed(t);
    const inside = await home.run({ sandbox: {} });
    const seconds = `600.${randomInt(1e9)}`;
    const isAlive = () => commandLines().includes(`sleep\0${seconds}\0`);
    await inside((time) => void childProcess.spawn("sleep", [time], { detached: true, stdio: "ignore", env: {} }).unref(), seconds);
    await until(isAlive);

    process.kill(inside.client.transport.pid, signal);
    await until(() => !commandLines().some((line) => line.includes(home.probe[1])));
    await until(() => !isAlive());
  });
}

test("a server that outlasts the end of its input is asked to end before it is killed", async (t) => {
  const home = new Sandboxed(t);
  home.addServer(["sh", "-c", 'trap "touch warned; exit" TERM; touch started; while :; do sleep 1; done'], { sandbox: { write: ["${project}"] } });
  const gateway = home.start(["run", "--server", "tested"], ["pipe", "ignore", "ignore"]);
  await until(() => fs.existsSync(home.path("project", "started")));
  gateway.stdin.end();
  await once(gateway, "exit");
  assert.ok(fs.existsSync(home.path("project", "warned")));
});

const whole = ["bwrap", "--dev-bind", "/", "/"];
const obstacles = {
  "no bubblewrap": [[...whole, "--ro-bind", "/dev/null", "/usr/bin/bwrap"], /needs bubblewrap.*apt install bubblewrap/],
  "no user namespaces": [[...whole, "--unshare-user", "--disable-userns"], /needs user namespaces.*sysctl/],
};

for (const [name, [launcher, advice]] of Object.entries(obstacles)) {
  test(`with ${name} the server does not start, and the error says what to do`, (t) => {
    const home = new Sandboxed(t);
    home.addServer(["touch", home.path("project", "started")], { sandbox: { write: ["${project}"] } });
    for (const command of ["run", "scan"]) {
      const { status, stderr } = attempt(home, [command, "--server", "tested"], launcher);
      assert.notEqual(status, 0);
      assert.match(stderr, advice);
    }
    assert.deepEqual(fs.readdirSync(home.path("project")), []);
  });
}

test("a server in Docker is reported as one that cannot be confined, and is not started", (t) => {
  const home = new Sandboxed(t, { files: { "bin/docker": `#!/bin/sh\ntouch started\n` } });
  fs.chmodSync(home.path("bin/docker"), 0o755);
  home.addServer([home.path("bin/docker"), "run", "-i", "image"], { sandbox: { write: ["${project}"] } });
  assert.match(attempt(home, ["run", "--server", "tested"]).stderr, /A server that docker starts cannot be confined/);
  assert.deepEqual(fs.readdirSync(home.path("project")), []);
});

test("a server whose policy cannot be read is not started, since that may ask for a sandbox", (t) => {
  const home = new Sandboxed(t);
  home.addServer(["touch", home.path("project", "started")], { sandbox: {} });
  home.setPolicy({ sandbox: { read: ["docs"] } });
  assert.match(attempt(home, ["scan", "--server", "tested"]).stderr, /not started.*"docs" does not say where it is/s);
  assert.deepEqual(fs.readdirSync(home.path("project")), []);
});
