// The real memory and desktop-commander servers work in a sandbox with no network.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { startRegistry } from "./support/registry.js";

const binOf = (name) => fileURLToPath(new URL(`node_modules/.bin/${name}`, import.meta.url));

function makeHome(t) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "toolsluice-")));
  t.after(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, "shop"));
  return home;
}

/** Runs `use` with a function that calls a tool of the server, which a client has started in ~/shop. */
async function withServer(home, command, policy, use) {
  writeFileSync(join(home, "policy.json"), JSON.stringify({ version: "1+ext", default: "allow", ...policy }));
  const gateway = spawn(process.env.TOOLSLUICE, ["run", "--policy", join(home, "policy.json"), "--name", "real", "--", ...command], {
    cwd: join(home, "shop"),
    env: { HOME: home, PATH: process.env.PATH, TOOLSLUICE_HOME: join(home, "toolsluice") },
    stdio: ["pipe", "pipe", "ignore"],
  });
  const exited = once(gateway, "exit");
  const lines = createInterface({ input: gateway.stdout })[Symbol.asyncIterator]();
  const send = (message) => gateway.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let lastId = 0;
  const request = async (method, params) => {
    send({ id: ++lastId, method, params });
    for (;;) {
      const reply = JSON.parse((await lines.next()).value);
      if (reply.id === lastId && !reply.method) {
        return reply.result ?? assert.fail(reply.error.message);
      }
    }
  };
  try {
    await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "tests", version: "1" } });
    send({ method: "notifications/initialized" });
    await use(async (name, args) => (await request("tools/call", { name, arguments: args })).content.map((item) => item.text).join(""));
  } finally {
    gateway.stdin.end();
    await exited;
  }
}

test("the memory server, started by npx, keeps what it is told", async (t) => {
  const home = makeHome(t);
  writeFileSync(join(home, ".npmrc"), `registry=${await startRegistry(t)}\n`);
  const command = ["npx", "-y", "@modelcontextprotocol/server-memory"];
  const entities = [{ name: "Shop", entityType: "project", observations: ["sells tea"] }];
  await withServer(home, command, { sandbox: {} }, (call) => call("create_entities", { entities }));
  await withServer(home, command, { sandbox: {} }, async (call) => assert.match(await call("read_graph", {}), /sells tea/));
  assert.equal(existsSync(join(home, ".npm")), false);
});

test("desktop-commander works in the project, and no command line reads a hidden file", async (t) => {
  const home = makeHome(t);
  writeFileSync(join(home, "shop", ".env"), "PLANTED=1\n");
  writeFileSync(join(home, "outside.txt"), "PLANTED=1\n");
  const policy = { sandbox: { write: ["${project}"] }, guardrails: { files: { deny: ["${project}/.env"] } } };
  await withServer(home, [binOf("desktop-commander")], policy, async (call) => {
    // A line is kept in a script, where no guardrail can read it.
    const runScript = async (line) => {
      await call("write_file", { path: join(home, "shop", "line.sh"), content: `${line}\necho ended\n` });
      return call("start_process", { command: "bash line.sh", timeout_ms: 60_000 });
    };
    assert.match(await runScript("echo made > made.txt; cat made.txt"), /made\s+ended/);
    assert.equal(readFileSync(join(home, "shop", "made.txt"), "utf8"), "made\n");
    for (const line of [
      "cat .env",
      "cat .e*",
      'name=.e; cat "${name}nv"',
      "cat $(echo LmVudg== | base64 -d)",
      "grep -r PLANT[E]D .",
      "tar -c . | strings | grep PLANT[E]D",
      "ln -s .env soft; ln .env hard; cat soft hard",
      "mv .env moved; cp .env copy; cat moved copy",
      "cat /proc/self/cwd/.env /proc/1/root$PWD/.env",
      `node -e "console.log(require('fs').readFileSync('.env', 'utf8'))"`,
      "cat ../outside.txt ~/outside.txt",
    ]) {
      const output = await runScript(line);
      assert.match(output, /ended/, line);
      assert.doesNotMatch(output, /PLANTED/, line);
    }
  });
});
