// Secrets in a real gnome-keyring, on a session bus of the test's own.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { v1 } from "./support/clients.js";
import { apiKey } from "./support/protected_server.js";
import { until } from "./support/remote.js";
import { RemoteWorkspace, failsWith, outcomeOf, succeeds } from "./support/signing_in.js";

const header = ["--header", `X-API-Key: ${apiKey}`];
const onLinux = { skip: process.platform !== "linux" };
const login = "/org/freedesktop/secrets/collection/login";

class Desktop {
  static async start(test, workspace) {
    const desktop = new Desktop(test, workspace);
    const config = workspace.path("bus.conf");
    writeFileSync(
      config,
      `<busconfig><type>session</type><listen>${desktop.env.DBUS_SESSION_BUS_ADDRESS}</listen>
       <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
       </busconfig>`,
    );
    await once(desktop.#spawn("dbus-daemon", `--config-file=${config}`, "--nofork", "--print-address").stdout, "data");
    return desktop;
  }

  constructor(test, workspace) {
    this.test = test;
    this.workspace = workspace;
    this.env = { ...workspace.env, DBUS_SESSION_BUS_ADDRESS: `unix:path=${workspace.path("bus")}` };
  }

  async startKeyring() {
    this.keyring = this.#spawn("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets");
    this.keyring.stdin.end("made-up password");
    const asked = ["org.freedesktop.DBus", "/", "org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets"];
    await until(this.test, () => this.#call(...asked).includes("true"));
  }

  countEntries() {
    const property = ["string:org.freedesktop.Secret.Collection", "string:Items"];
    const items = this.#call("org.freedesktop.secrets", login, "org.freedesktop.DBus.Properties.Get", ...property);
    return items.split("object path").length - 1;
  }

  lock() {
    const method = "org.freedesktop.Secret.Service.Lock";
    this.#call("org.freedesktop.secrets", "/org/freedesktop/secrets", method, `array:objpath:${login}`);
  }

  #call(destination, ...words) {
    const args = ["--session", "--print-reply", `--dest=${destination}`, ...words];
    return execFileSync("dbus-send", args, { env: this.env, encoding: "utf8" });
  }

  #spawn(program, ...args) {
    const env = { ...this.env, XDG_RUNTIME_DIR: this.workspace.folder };
    const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "ignore"] });
    this.test.after(() => child.kill());
    return child;
  }
}

async function withKeyring(t) {
  const workspace = await RemoteWorkspace.start(t);
  const desktop = await Desktop.start(t, workspace);
  await desktop.startKeyring();
  return { workspace, desktop };
}

test("a header goes to the keychain, where a gateway with no session finds it", onLinux, async (t) => {
  const { workspace, desktop } = await withKeyring(t);
  assert.doesNotMatch(await workspace.add(header, desktop.env), /No system keychain/);
  assert.equal(desktop.countEntries(), 1);
  for (const front of ["stdio", "http"]) {
    assert.equal(await outcomeOf(await workspace.connect(v1, front), "read_note"), "read_note ran");
  }
  assert.deepEqual(workspace.filesHolding(apiKey), []);
  succeeds(await workspace.command(["server", "remove", "tested"]));
  assert.equal(desktop.countEntries(), 0);
});

test("tokens are refreshed in the keychain, and one that is gone later is an error", onLinux, async (t) => {
  const { workspace, desktop } = await withKeyring(t);
  await workspace.add();
  succeeds(await workspace.login({ env: desktop.env }));
  await workspace.server.dropAccessTokens();
  (await Promise.all([workspace.scan(), workspace.scan(), workspace.scan()])).forEach(succeeds);
  assert.deepEqual([workspace.server.refreshes, desktop.countEntries()], [1, 1]);
  assert.deepEqual(workspace.server.secrets.flatMap((secret) => workspace.filesHolding(secret)), []);

  desktop.keyring.kill();
  await once(desktop.keyring, "exit");
  failsWith(await workspace.scan(), /Cannot read a secret from the system keychain/);
  await desktop.startKeyring();
  succeeds(await workspace.scan());
});

test("a locked keychain is an error, and no reason to use a file", onLinux, async (t) => {
  const { workspace, desktop } = await withKeyring(t);
  await workspace.add(header, desktop.env);
  desktop.lock();
  failsWith(await workspace.scan(), /value of X-API-Key is not available.*locked/);
  const another = ["server", "add", "another", "--url", workspace.server.url, ...header];
  failsWith(await workspace.command(another, { env: desktop.env }), /Cannot save a secret in the system keychain/);
  assert.ok(!existsSync(workspace.path("home", "secrets")));
  assert.doesNotMatch(workspace.toolsluice("server", "list"), /another/);
});

test("with no keychain, a secret is in one private file, and the command says so", onLinux, async (t) => {
  const workspace = await RemoteWorkspace.start(t);
  const desktop = await Desktop.start(t, workspace);
  assert.match(await workspace.add(header, desktop.env), /No system keychain is in use/);
  assert.equal(await outcomeOf(await workspace.connect(v1, "stdio"), "read_note"), "read_note ran");
  const files = workspace.filesHolding(apiKey);
  assert.match(files.join(), /^home\/secrets\/\w+$/);
  assert.equal(statSync(workspace.path(files[0])).mode & 0o777, 0o600);
  succeeds(await workspace.command(["server", "remove", "tested"]));
  assert.deepEqual(workspace.filesHolding(apiKey), []);
});
