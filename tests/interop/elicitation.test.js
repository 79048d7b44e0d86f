// With the app closed, a held call is put to the user in the client's own dialog.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { textOf, v1, v2Legacy, v2Modern } from "./support/clients.js";
import { Workspace, fronts } from "./support/workspace.js";

const tools = [{ name: "deploy", description: "Does nothing.", parameters: ["target"] }];
const policy = { default: "deny", tools: { deploy: { ask_if: [{ conditions: [] }] } } };
const call = { name: "deploy", arguments: { target: "staging" } };

// The approval comes first, so that the rest show that it covers one call only.
const answers = [
  { answer: { action: "accept", content: { allow: true } }, approval: "approved" },
  { answer: { action: "accept", content: { allow: false } }, approval: "denied" },
  { answer: { action: "decline" }, approval: "denied" },
  { answer: { action: "cancel" }, approval: "unanswered" },
];

function askingWorkspace(t) {
  const workspace = new Workspace(t);
  workspace.addServer(workspace.recordingServer(tools), policy);
  const path = workspace.path("home", "config.json");
  const config = JSON.parse(readFileSync(path, "utf8"));
  writeFileSync(path, JSON.stringify({ ...config, settings: { ...config.settings, ask_through_client: true } }));
  return workspace;
}

for (const sdk of [v1, v2Legacy, v2Modern]) {
  for (const front of fronts) {
    test(`${sdk.name} over ${front} is asked about each held call, and only a ticked box runs it`, async (t) => {
      const workspace = askingWorkspace(t);
      const client = await workspace.connect(sdk, front, { capabilities: { elicitation: { form: {} } } });
      const questions = [];
      client.setRequestHandler(sdk === v1 ? ElicitRequestSchema : "elicitation/create", ({ params }) => {
        questions.push(params.message);
        return answers[questions.length - 1].answer;
      });

      for (const { approval } of answers) {
        const text = textOf(await client.callTool(call));
        assert.match(text, approval === "approved" ? /^deploy ran$/ : /^Blocked by policy: /);
        assert.deepEqual(workspace.recordedCalls(), ["deploy"]);
      }

      assert.equal(questions.length, answers.length);
      assert.match(questions[0], /deploy on tested.*\{"target":"staging"\}/s);
      assert.deepEqual(
        workspace.log().map((row) => row.approval),
        answers.map(({ approval }) => approval),
      );
    });

    test(`${sdk.name} over ${front} is not asked if it does not declare elicitation`, async (t) => {
      const workspace = askingWorkspace(t);
      const client = await workspace.connect(sdk, front);
      const requests = [];
      client.fallbackRequestHandler = async ({ method }) => {
        requests.push(method);
        return answers[0].answer;
      };

      const result = await client.callTool(call);

      assert.equal(result.isError, true);
      assert.match(textOf(result), /the Toolsluice app is not running/);
      assert.deepEqual(requests, []);
      assert.deepEqual(workspace.recordedCalls(), []);
    });
  }
}
