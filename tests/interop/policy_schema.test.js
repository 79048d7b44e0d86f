// The JSON Schema that editors use agrees with the reader.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { Workspace } from "./support/workspace.js";

const pathOf = (relative) => fileURLToPath(new URL(`../../${relative}`, import.meta.url));
const schema = JSON.parse(readFileSync(pathOf("resources/schema/policy.schema.json"), "utf8"));
const validate = new AjvJsonSchemaValidator().getValidator(schema);

const withTool = (checks) => ({ version: "1", default: "deny", tools: { tool: checks } });
const withCondition = (changes) =>
  withTool({ require: [{ conditions: [{ path: "args.a", op: "eq", value: 1, ...changes }] }] });
const withLimit = (changes) => withTool({ limits: [{ counter: "calls", window: "day", max: 1, ...changes }] });
const withKeys = (keys) => ({ version: "1+ext", default: "allow", ...keys });

function readerAccepts(workspace, policy) {
  writeFileSync(workspace.path("policy.json"), JSON.stringify(policy));
  try {
    workspace.toolsluice("validate", workspace.path("policy.json"));
    return true;
  } catch (error) {
    assert.equal(error.status, 1);
    return false;
  }
}

test("the schema accepts every exported policy", (t) => {
  const workspace = new Workspace(t);
  const names = readdirSync(pathOf("tests/fixtures/policy-cases")).filter((name) => name.endsWith(".policy.json"));
  assert.notEqual(names.length, 0);
  for (const name of names) {
    const exported = workspace.toolsluice("export", pathOf(`tests/fixtures/policy-cases/${name}`));
    assert.equal(validate(JSON.parse(exported)).errorMessage, undefined, name);
  }
});

test("the schema and the reader accept and refuse alike", (t) => {
  const workspace = new Workspace(t);
  writeFileSync(workspace.path("base.json"), JSON.stringify(withKeys({})));
  const accepted = [
    withKeys({ extends: "base.json", roles: { query: { "args.text": "sql" } } }),
    withKeys({ extends: ["base.json"], guardrails: { sql: { allow: "select", otherwise: "deny", on_deny: "No." } } }),
    withKeys({ guardrails: { files: { deny: ["@secret-files", "!a.pem"] }, commands: { ask: "rm" } } }),
    withKeys({ results: { secrets: "block", personal: "mask", hidden_text: "strip", except_kinds: "jwt", except_tools: ["t"] } }),
    withKeys({ results: { patterns: [{ name: "staff-id", regex: "S-[0-9]{6}" }] } }),
    withKeys({ flows: { after_untrusted: "ask", trusted: ["*@acme.test", "acme/app"], trusted_tools: "t" } }),
    withKeys({ sandbox: {} }),
    withKeys({ sandbox: { read: "~/docs", write: ["${project}", "/srv"], hosts: ["*.example.com", "localhost:5432"] } }),
    withKeys({ sandbox: { hosts: "all" } }),
    withCondition({ op: "path_within", value: ["~", "~/a", "${project}/b"] }),
    withCondition({}),
    withCondition({ path: "args.**", op: "has_secret", value: true }),
    withLimit({ window: 90, scope: "session", increment_from: "args.amount" }),
    withTool({ rate_limit: "10/minute", action: "deny", reason: "No." }),
  ];
  const refused = [
    withKeys({ extends: "https://example.com/base.json" }),
    withKeys({ extends: [""] }),
    withKeys({ secrets: "mask" }),
    withKeys({ results: { secrets: "deny" } }),
    withKeys({ results: { hidden_text: "mask" } }),
    withKeys({ results: { patterns: [{ name: "staff-id" }] } }),
    withKeys({ results: { except_tools: ["*"] } }),
    withKeys({ flows: { after_untrusted: "block" } }),
    withKeys({ flows: { trusted: [""] } }),
    withKeys({ flows: { trusted_tools: "" } }),
    withKeys({ sandbox: true }),
    withKeys({ sandbox: { read: ["docs"] } }),
    withKeys({ sandbox: { host: [] } }),
    withKeys({ guardrails: { file: {} } }),
    withKeys({ guardrails: { files: { otherwise: "block" } } }),
    withKeys({ guardrails: { files: { deny: [""] } } }),
    withKeys({ guardrails: { sql: { deny: ["grant"] } } }),
    withKeys({ guardrails: { hosts: { deny: "!example.com" } } }),
    withKeys({ roles: { query: { text: "sql" } } }),
    withKeys({ roles: { query: { "args.text": "file" } } }),
    withCondition({ op: "path_within", value: ["~root"] }),
    { version: "1" },
    { version: "2", default: "deny" },
    withTool({ denyif: [] }),
    withTool({ require: [{}] }),
    withCondition({ path: "a" }),
    withCondition({ op: "equals" }),
    withCondition({ op: "in" }),
    withCondition({ op: "lt", value: "1" }),
    withCondition({ op: "path_within", value: ["relative"] }),
    withLimit({ window: "week" }),
    withLimit({ max: -1 }),
    withLimit({ scope: "user" }),
    withLimit({ increment: 2, increment_from: "args.amount" }),
  ];
  for (const policy of [...accepted, ...refused]) {
    const isValid = accepted.includes(policy);
    const verdicts = { schema: validate(policy).valid, reader: readerAccepts(workspace, policy) };
    assert.deepEqual(verdicts, { schema: isValid, reader: isValid }, JSON.stringify(policy));
  }
});
