import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { textOf, toolNames } from "../support/clients.js";
import { User, folder, install, program, until } from "./installed.js";

const filesystem = fileURLToPath(new URL("../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", import.meta.url));
const policy = (members) => ({ version: "1+ext", default: "allow", ...members });
const files = { deny: ["@secret-files"], allow: ["${project}/"], otherwise: "deny" };
const desktopConfig = "AppData/Roaming/Claude/claude_desktop_config.json";

/** The server may open the whole home folder, so only the guardrail keeps it in the project. */
function configOf(user) {
  const entry = { command: "node", args: [filesystem, user.home] };
  return JSON.stringify({ mcpServers: { files: entry } }, null, 2).replaceAll("\n", "\r\n");
}

before(install);

test("protect, a guardrail, a denial, the log and restore", async (t) => {
  const user = new User(t);
  const config = user.write(desktopConfig, configOf(user));
  user.write("app/.env", "PRIVATE");
  user.write("other folder/a.txt", "PRIVATE");
  user.toolsluice("clients", "protect");
  const own = user.write("app/règles.json", policy({ guardrails: { files }, hide: ["move_file"] }));
  user.toolsluice("server", "edit", "files", "--policy", own);

  const entry = JSON.parse(readFileSync(config, "utf8")).mcpServers.files;
  assert.equal(join(entry.command), program);
  const client = await user.connect(entry);
  const call = async (name, args) => textOf(await client.callTool({ name, arguments: args }));
  assert.ok(!(await toolNames(client)).includes("move_file"));

  const content = "é\r\n\u001a名😀".repeat(200_000);
  assert.match(await call("write_file", { path: user.path("app/a.txt"), content }), /Success/);
  assert.equal(await call("read_text_file", { path: user.path("app/A.TXT") }), content);

  const shortName = user.run(["/c", "for %a in (..\\other*) do @echo %~snxa"], "", process.env.ComSpec).stdout;
  const forbidden = [".env", ".ENV.", ".env::$DATA", "..\\other folder\\a.txt"].map((name) => `${user.project}\\${name}`);
  forbidden.push("~\\other folder\\a.txt", `\\\\?\\${user.path("other folder/a.txt")}`, shortName);
  for (const path of forbidden) {
    assert.match(await call("read_text_file", { path }), /Blocked by policy/, path);
  }
  for (const path of [`${own}.`, `\\\\?\\${own.toUpperCase()}`]) {
    assert.match(await call("write_file", { path, content: "{}" }), /Toolsluice's own/, path);
  }
  await client.close();

  const decisions = user.log().filter((row) => row.tool).map((row) => row.decision);
  assert.deepEqual(decisions.sort(), ["allow", "allow", ...Array(forbidden.length + 2).fill("deny")]);
  assert.ok(existsSync(user.path("AppData/Roaming/Toolsluice/config.json")));
  assert.ok(existsSync(user.path("AppData/Local/Toolsluice/store.db")));
  user.toolsluice("clients", "restore");
  assert.equal(readFileSync(config, "utf8"), configOf(user));
});

test("a server starts through the real npx.cmd", async (t) => {
  const user = new User(t);
  user.write("app/package.json", {});
  user.write("app/node_modules/.bin/files", "");
  user.write("app/node_modules/.bin/files.cmd", `@node "${filesystem}" %*\r\n`);
  const rules = user.write("p.json", policy({}));
  const client = await user.connect({ command: program, args: ["run", "--policy", rules, "--", "npx", "--offline", "files", "."] });
  assert.ok((await toolNames(client)).includes("read_text_file"));
});

test("a policy that asks for the sandbox starts no server", (t) => {
  const user = new User(t);
  const rules = user.write("p.json", policy({ sandbox: { write: ["${project}"] } }));
  const start = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const { stdout, stderr } = user.run(["run", "--policy", rules, "--", "node", "-e", "fs.writeFileSync('started', '')"], `${start}\n`);
  assert.match(stdout + stderr, /The sandbox exists only on Linux/);
  assert.ok(!existsSync(user.path("app/started")));
});

test("the program says that this build has no HTTP endpoint", (t) => {
  const { status, stderr } = new User(t).run(["serve", "--port", "0"]);
  assert.equal(status, 2);
  assert.match(stderr, /no HTTP endpoint and no browser sign-in/);
});

test("a hook is installed, judges PowerShell, and is taken out", (t) => {
  const user = new User(t);
  const settings = user.write(".claude/settings.json", "{}\r\n");
  user.toolsluice("clients", "protect", "--built-in", "claude-code");
  assert.equal(JSON.parse(readFileSync(settings, "utf8")).hooks.PreToolUse[0].hooks[0].shell, "powershell");
  const answerTo = (command) => {
    const event = { cwd: user.project, tool_name: "PowerShell", tool_input: { command } };
    const { status, stdout, stderr } = user.run(["hook", "claude-code"], `\uFEFF${JSON.stringify(event)}\r\n`);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  assert.equal(answerTo("Get-ChildItem src"), "");
  for (const command of ["Get-Content ~\\.ssh\\id_rsa", "Remove-Item -Recurse src", "del ..\\.claude\\SETTINGS.json"]) {
    assert.match(answerTo(command), /"deny"/, command);
  }
  user.toolsluice("clients", "restore");
  assert.equal(readFileSync(settings, "utf8"), "{}\r\n");
});

test("there is one app, and it is asked about a held call", async (t) => {
  const user = new User(t);
  const rules = user.write("p.json", policy({ guardrails: { files: { otherwise: "ask" } } }));
  const client = await user.connect({ command: program, args: ["run", "--policy", rules, "--", "node", filesystem, user.home] });
  const startApp = () => spawn(join(folder, "toolsluice-desktop.exe"), { env: user.env, stdio: "ignore" });
  const app = startApp();
  t.after(() => app.kill());
  await until(() => existsSync(user.path("AppData/Local/Toolsluice/app.sock")));
  assert.deepEqual(await once(startApp(), "exit"), [0, null]);

  const answer = client.callTool({ name: "list_directory", arguments: { path: user.project } });
  await until(() => user.log().some((row) => row.tool));
  const { decision, outcome } = user.log().find((row) => row.tool);
  assert.deepEqual([decision, outcome], ["ask", "pending"]);
  app.kill();
  assert.ok((await answer).isError);
});

test("an upgrade spares a running gateway, and the uninstaller restores the clients first", async (t) => {
  const user = new User(t);
  const config = user.write(desktopConfig, configOf(user));
  user.toolsluice("clients", "protect");
  const client = await user.connect(JSON.parse(readFileSync(config, "utf8")).mcpServers.files);
  install();
  assert.ok((await toolNames(client)).includes("read_text_file"));
  await client.close();

  // With _?= it does not go on in a copy of itself, and so cannot delete itself.
  const uninstall = () => user.run(["/S", `_?=${folder}`], "", join(folder, "uninstall.exe")).status;
  const wrapped = readFileSync(config, "utf8");
  user.write(desktopConfig, `${wrapped} }`);
  assert.equal(uninstall(), 2);
  assert.ok(existsSync(program));
  user.write(desktopConfig, wrapped);
  assert.equal(uninstall(), 0);
  assert.equal(readFileSync(config, "utf8"), configOf(user));
  assert.deepEqual(readdirSync(folder), ["uninstall.exe"]);
});
