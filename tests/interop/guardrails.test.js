import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { textOf, v1 } from "./support/clients.js";
import { Workspace, fronts, referenceServer } from "./support/workspace.js";

const files = { deny: ["@secret-files", "~/project/Privé/"], allow: ["~/project/"], otherwise: "deny" };

/** The server may open the whole home folder, so only the guardrail keeps it in the project. */
function projectIn(workspace) {
  for (const name of ["project/.env", "project/server.pem", "project/Privé/a.txt", "other/a.txt"]) {
    mkdirSync(dirname(workspace.path(name)), { recursive: true });
    writeFileSync(workspace.path(name), "PRIVATE");
  }
  writeFileSync(workspace.path("project/notes.txt"), "public");
  symlinkSync(".env", workspace.path("project/settings"));
  symlinkSync("../other", workspace.path("project/données"));
  return referenceServer("filesystem", workspace.folder);
}

/** Arguments that name `path` wherever the tool takes one, and `spare` at the other end of a move. */
function callsOf(tool, path, spare) {
  const { properties } = tool.inputSchema;
  if (properties.source) {
    return [
      { source: path, destination: spare },
      { source: spare, destination: path },
    ];
  }
  const rest = { content: "changed", pattern: "*", edits: [{ oldText: "PRIVATE", newText: "changed" }] };
  return properties.paths ? [{ paths: [spare, path] }] : properties.path ? [{ path, ...rest }] : [];
}

for (const front of fronts) {
  test(`over ${front}, one guardrail holds every tool of the filesystem server`, async (t) => {
    const workspace = new Workspace(t);
    workspace.addServer(projectIn(workspace), { default: "allow", guardrails: { files } });
    const client = await workspace.connect(v1, front);
    const call = async (name, args) => textOf(await client.callTool({ name, arguments: args }));
    const project = workspace.path("project");

    const forbidden = [".env", "server.pem/", "settings", "x/../.ENV", "Prive\u0301/a.txt", "donne\u0301es/new", "../other/a.txt"]
      .map((name) => `${project}/${name}`)
      .concat("~/project/.env", "other/a.txt", `"${project}/server.pem"`);
    const { tools } = await client.listTools();
    const covered = tools.filter((tool) => callsOf(tool).length > 0);
    assert.equal(covered.length, tools.length - 1);
    for (const tool of covered) {
      for (const args of forbidden.flatMap((path) => callsOf(tool, path, `${project}/notes.txt`))) {
        assert.match(await call(tool.name, args), /^Blocked by policy/, `${tool.name} ${JSON.stringify(args)}`);
      }
    }
    assert.match(await call("move_file", { source: project, destination: `${project}/x` }), /Privé/);
    assert.ok(!existsSync(workspace.path("other/new")));

    assert.equal(await call("read_text_file", { path: "~/project/notes.txt" }), "public");
    await call("write_file", { path: `${project}/.gitignore`, content: ".env" });
    await call("move_file", { source: `${project}/.gitignore`, destination: `${project}/ignored` });
    assert.equal(readFileSync(`${project}/ignored`, "utf8"), ".env");
  });

  test(`over ${front}, the project is ${front === "stdio" ? "the client's folder" : "unknown"}`, async (t) => {
    const workspace = new Workspace(t);
    const guardrails = { files: { allow: ["${project}/"], otherwise: "deny" } };
    workspace.addServer(projectIn(workspace), { default: "allow", guardrails });
    workspace.clientFolder = workspace.path("project");
    const client = await workspace.connect(v1, front);
    for (const name of ["project/notes.txt", "other/a.txt"]) {
      await client.callTool({ name: "read_text_file", arguments: { path: workspace.path(name) } });
    }
    const [inside, outside] = workspace.log();
    assert.deepEqual([inside.decision, inside.cwd], front === "stdio" ? ["allow", workspace.clientFolder] : ["deny", null]);
    assert.deepEqual(outside.effect, { kind: "read", text: workspace.path("other/a.txt") });
  });
}
