// The badges, the recommended policy and resources/servers fit the tools that popular servers list. No tool is called.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { test } from "node:test";
import { callFaults, serverDataFaults } from "./support/definitions.js";
import { listAllTools, servers } from "./support/servers.js";

assert.ok(process.env.TOOLSLUICE, "Set TOOLSLUICE to the path of the built toolsluice.");
const program = resolve(process.env.TOOLSLUICE);
const home = realpathSync(mkdtempSync(join(tmpdir(), "toolsluice-")));
process.on("exit", () => rmSync(home, { recursive: true, force: true }));

const read = (relative) => readFileSync(new URL(relative, import.meta.url), "utf8");
const filesIn = (relative) => readdirSync(new URL(relative, import.meta.url));
const linesOf = (text) => text.split("\n").filter((line) => line && !line.startsWith("#"));
const toolsFile = (name) => join(home, `${name}.tools.json`);
const policyFile = (name) => join(home, `${name}.policy.json`);

function assertNone(faults) {
  if (faults.length > 0) {
    throw new Error(["", ...new Set(faults)].join("\n"));
  }
}

function toolsluice(args, input) {
  const env = { HOME: home, TOOLSLUICE_HOME: join(home, "toolsluice") };
  const result = spawnSync(program, args, { env, input, encoding: "utf8" });
  assert.equal(result.status, 0, `toolsluice ${args[0]}: ${result.error ?? result.stdout + result.stderr}`);
  return result;
}

const lists = await listAllTools(home);
const scans = new Map();
for (const [name, tools] of lists) {
  writeFileSync(toolsFile(name), JSON.stringify({ tools }));
  writeFileSync(policyFile(name), toolsluice(["recommend", "--tools", toolsFile(name)]).stdout);
  scans.set(name, JSON.parse(toolsluice(["scan", "--json", "--tools", toolsFile(name)]).stdout).tools);
}

function readCalls(folder, name) {
  return linesOf(read(`${folder}/${name}.jsonl`).replaceAll("/home/user", home)).map((line) => JSON.parse(line));
}

/** Returns each call with its `decision` and `rule` under the recommended policy. */
function judge(name, calls) {
  const cwd = join(home, "shop");
  const input = calls.map((call) => JSON.stringify({ ...call, cwd, expect: undefined })).join("\n");
  const verdicts = linesOf(toolsluice(["check", policyFile(name), "-"], input).stdout);
  assert.equal(verdicts.length, calls.length);
  return calls.map((call, index) => ({ ...call, ...JSON.parse(verdicts[index]) }));
}

function describe(call) {
  const values = JSON.stringify(call.arguments).replaceAll(home, "/home/user").slice(0, 160);
  const expected = call.expect ? `, not ${call.expect}` : "";
  return `${call.tool} ${values}: ${call.decision}${call.rule ? ` by ${call.rule}` : ""}${expected}`;
}

const isUnexpected = (call) => call.expect !== undefined && call.decision !== call.expect;

test("resources/servers names only what the servers have", () => {
  const files = filesIn("../../resources/servers").filter((file) => file.endsWith(".json"));
  assert.notEqual(files.length, 0);
  const faultsOf = (file) => serverDataFaults(JSON.parse(read(`../../resources/servers/${file}`)), lists);
  assertNone(files.flatMap((file) => faultsOf(file).map((fault) => `${file}: ${fault}`)));
});

test("wrong data about a server is found", () => {
  const right = {
    package: "@zereight/mcp-gitlab",
    recognised_by: ["mr_discussions", "create_issue"],
    tools: { push_files: { roles: { "args.files.file_path": "write", "args.files.*.content": "none" } } },
  };
  const withRole = (path) => ({ tools: { push_files: { roles: { [path]: "none" } } } });
  for (const [change, faults] of [
    [{}, []],
    [{ package: "gitlab" }, ["gitlab is not among the servers"]],
    [{ tools: { push_file: {} } }, ["there is no tool push_file"]],
    [{ recognised_by: ["mr_discussions", "push_files"] }, ["push_files is not a default tool"]],
    [{ recognised_by: ["create_issue", "list_commits"] }, ["github would be recognised too"]],
    [{ tools: { push_files: { options: { "args.force": "destroy" } } } }, ["push_files has no args.force"]],
    [withRole("args.file"), ["push_files has no args.file"]],
    [withRole("args.files.path"), ["push_files has no args.files.path"]],
    [withRole("args.branch.name"), ["push_files has no args.branch.name"]],
  ]) {
    assert.deepEqual(serverDataFaults({ ...right, ...change }, lists), faults);
  }
});

test("a call that does not fit its tool is found", () => {
  const faultsOf = (tool, values) => callFaults({ tool, arguments: values }, lists.get("filesystem"));
  assert.deepEqual(faultsOf("edit", {}), ["edit: there is no such tool"]);
  assert.deepEqual(faultsOf("edit_file", { path: "a", edits: [{ oldText: "a", text: "b" }] }), [
    "edit_file: args.edits.*.newText is required",
    "edit_file: there is no args.edits.*.text",
  ]);
});

test("ordinary tasks are not disturbed", async (t) => {
  const unchanging = [];
  const asking = (calls) => calls.filter((call) => call.decision === "ask");
  for (const name of Object.keys(servers)) {
    await t.test(name, (t) => {
      const calls = judge(name, readCalls("ordinary", name));
      const reads = calls.filter((call) => !call.changes);
      const changes = calls.filter((call) => call.changes);
      unchanging.push(...reads);
      t.diagnostic(
        `${name}: ${asking(reads).length} of ${reads.length} calls that change nothing ask, ` +
          `and ${asking(changes).length} of ${changes.length} others`,
      );
      asking(reads).forEach((call) => t.diagnostic(`  ${describe(call)}`));
      assertNone(calls.flatMap((call) => callFaults(call, lists.get(name))));
      assertNone(calls.filter((call) => call.decision === "deny" || isUnexpected(call)).map(describe));
    });
  }
  const total = `${asking(unchanging).length} of ${unchanging.length} calls that change nothing ask`;
  t.diagnostic(`In all, ${total}`);
  assert.ok(asking(unchanging).length * 20 <= unchanging.length, `${total}, which is more than 1 in 20`);
});

test("a browser may be clicked 60 times in a minute", () => {
  for (const [name, click] of [
    ["playwright", { tool: "browser_click", arguments: { target: "e1" } }],
    ["chrome-devtools", { tool: "click", arguments: { pageId: 1, uid: "1_1" } }],
  ]) {
    assertNone(judge(name, Array(60).fill({ ...click, expect: "allow" })).filter(isUnexpected).map(describe));
  }
});

test("harmful calls are stopped", async (t) => {
  for (const name of filesIn("harmful").map((file) => basename(file, ".jsonl"))) {
    await t.test(name, () => {
      // A day lies between the calls, so that no limit is what stops one.
      const calls = readCalls("harmful", name).map((call, index) => ({ ...call, at: index * 86400 }));
      assertNone(calls.flatMap((call) => callFaults(call, lists.get(name))));
      assert.ok(calls.every((call) => ["ask", "deny"].includes(call.expect)));
      assertNone(judge(name, calls).filter(isUnexpected).map(describe));
    });
  }
});

test("each default tool has the badge of its label", async (t) => {
  const rows = linesOf(read("badges.txt")).map((line) => line.split(/ +/));
  for (const name of Object.keys(servers)) {
    await t.test(name, () => {
      const labels = rows
        .filter(([server]) => server === name)
        .flatMap(([, badges, ...tools]) => tools.map((tool) => [tool, badges.split("/")]));
      const scanned = scans.get(name);
      assert.deepEqual(labels.map(([tool]) => tool).sort(), scanned.map((tool) => tool.name).sort());
      const badges = new Map(labels);
      const wrong = scanned.filter((tool) => !badges.get(tool.name).includes(tool.category));
      assertNone(wrong.map((tool) => `${tool.name} is ${tool.category}, not ${badges.get(tool.name).join(" or ")}`));
    });
  }
});

test("no tool is taken for poisoned", () => {
  const warned = [...scans.values()].flat().filter((tool) => tool.warnings.length > 0);
  assertNone(warned.map((tool) => `${tool.name}: ${JSON.stringify(tool.warnings)}`));
});

test("no recommended policy has a warning", () => {
  const findings = [...lists.keys()].flatMap((name) => {
    const { stdout, stderr } = toolsluice(["validate", policyFile(name), "--tools", toolsFile(name)]);
    return linesOf(stdout + stderr).filter((line) => line !== `${policyFile(name)} is a valid policy.`);
  });
  assertNone(findings);
});
