// A tool that runs code, from its badge to the eleventh call.
import assert from "node:assert/strict";
import { test } from "node:test";
import { textOf, v1 } from "./support/clients.js";
import { Workspace, fronts } from "./support/workspace.js";

const runners = [
  {
    name: "execute_command_in_container",
    description: "Runs a shell command inside a container that was started earlier.",
    parameters: ["container_id", "command"],
  },
  {
    name: "sandbox_execute",
    description: "Runs a snippet of source code in an isolated environment.",
    parameters: ["language", "code"],
  },
  {
    name: "sandbox.exec",
    description: "Runs shell commands in an open sandbox session.",
    parameters: ["sessionId", "commands"],
  },
];
const others = [
  { name: "list_sandboxes", description: "Lists the sandboxes that are running." },
  { name: "stop_sandbox", description: "Stops a sandbox and deletes it.", parameters: ["id"] },
];

for (const runner of runners) {
  const entry = { limits: [{ counter: `${runner.name}_rate`, window: "minute", max: 10, scope: "grant" }] };

  test(`${runner.name} is Execute / High, with a limit of 10 a minute recommended`, (t) => {
    const workspace = new Workspace(t);
    const server = workspace.recordingServer([runner, ...others]);
    const [badge] = JSON.parse(workspace.toolsluice("scan", "--json", "--", ...server)).tools;
    assert.deepEqual([badge.category, badge.severity], ["Execute", "High"]);
    assert.deepEqual(JSON.parse(workspace.toolsluice("recommend", "--", ...server)).tools[runner.name], entry);
  });

  for (const front of fronts) {
    test(`${runner.name} runs 10 times over ${front}, and nothing else does`, async (t) => {
      const workspace = new Workspace(t);
      workspace.addServer(workspace.recordingServer([runner, ...others]), {
        default: "deny",
        tools: { [runner.name]: entry },
      });
      const client = await workspace.connect(v1, front);

      const names = [...Array(11).fill(runner.name), ...others.map((tool) => tool.name)];
      const results = [];
      for (const name of names) {
        results.push(await client.callTool({ name, arguments: {} }));
      }

      assert.deepEqual(workspace.recordedCalls(), names.slice(0, 10));
      for (const result of results.slice(10)) {
        assert.equal(result.isError, true);
        assert.match(textOf(result), /^Blocked by policy: /);
      }
      assert.deepEqual(
        workspace.log().map((row) => [row.tool, row.decision, row.rule]),
        [
          ...Array(10).fill([runner.name, "allow", null]),
          [runner.name, "deny", `/tools/${runner.name}/limits/0`],
          ...others.map((tool) => [tool.name, "deny", "/default"]),
        ],
      );
    });
  }
}
