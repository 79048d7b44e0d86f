// The official conformance suite: directly, then through `serve` with each transport behind it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { serveOverHttp } from "./support/conformance/over_http.js";
import { Workspace } from "./support/workspace.js";

const scenarioCounts = { "2025-11-25": 33, "2026-07-28": 40 };
const scriptPath = (name) => fileURLToPath(new URL(`support/conformance/${name}.js`, import.meta.url));

// These checks listen to a stream for a fixed time, which a busy machine can miss. Each has a pattern for what
// it reports when nothing came in time. Any other failure, of these checks too, is final.
const timingChecks = {
  "sep-2575-server-no-log-without-loglevel": /failed to yield frame/, // 500 ms
  "sep-2575-http-server-no-independent-requests-on-stream": /^Failed to receive/, // 600 ms
  "sep-2575-server-sends-subscription-ack": /^Failed to open/, // 800 ms
  "sep-2575-server-tags-subscription-id": /^Failed to open/, // 800 ms
  "sep-2575-server-honors-notification-filter": /failed to return communication frames/, // 1,500 ms
};
const maxAttempts = 4;
const scenarioTimeoutMs = "120000";

/** The checks of each scenario, by its name. The exit status is not to be trusted. */
async function runSuite(workspace, url, version, selection) {
  const folder = workspace.path(`results-${randomUUID()}`);
  const options = ["--url", url, "--spec-version", version, "--timeout", scenarioTimeoutMs, "--output-dir", folder];
  const suite = spawn(process.execPath, [scriptPath("suite"), "server", ...options, ...selection], {
    env: workspace.env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  await once(suite, "exit");
  const scenarioOf = (name) => name.match(/^server-(.+)-\d{4}-\d\d-\d\dT/)[1];
  const checksIn = (name) => JSON.parse(readFileSync(join(folder, name, "checks.json"), "utf8"));
  return new Map(readdirSync(folder).map((name) => [scenarioOf(name), checksIn(name)]));
}

const withStatus = (checks, status) => checks.filter((check) => check.status === status);
const describe = (checks) => checks.map(({ id, errorMessage }) => `${id}: ${errorMessage}`);
const timedOut = ({ id, errorMessage }) => timingChecks[id]?.test(errorMessage) ?? false;

function failedOnlyOnTiming(checks) {
  const failures = withStatus(checks, "FAILURE");
  return failures.length > 0 && failures.every(timedOut);
}

async function assertConformance(t, workspace, url, version) {
  const scenarios = await runSuite(workspace, url, version, ["--suite", "all"]);
  assert.equal(scenarios.size, scenarioCounts[version]);
  const failures = {};
  for (const name of scenarios.keys()) {
    let checks = scenarios.get(name);
    for (let attempt = 1; attempt < maxAttempts && failedOnlyOnTiming(checks); attempt++) {
      t.diagnostic(`Trying ${name} again: ${describe(withStatus(checks, "FAILURE"))}`);
      checks = (await runSuite(workspace, url, version, ["--scenario", name])).get(name);
    }
    if (withStatus(checks, "FAILURE").length > 0) {
      failures[name] = describe(withStatus(checks, "FAILURE"));
    }
    describe(withStatus(checks, "WARNING")).forEach((warning) => t.diagnostic(`Warning in ${name}: ${warning}`));
  }
  assert.deepEqual(failures, {});
}

const sources = {
  stdio: () => ["--", process.execPath, scriptPath("over_stdio")],
  HTTP: async (t) => ["--url", await serveOverHttp(t)],
};

for (const [version, count] of Object.entries(scenarioCounts)) {
  test(`all ${count} scenarios of ${version} pass directly`, async (t) => {
    await assertConformance(t, new Workspace(t), await serveOverHttp(t), version);
  });

  for (const [transport, source] of Object.entries(sources)) {
    test(`all ${count} scenarios of ${version} pass through the gateway, with ${transport} behind it`, async (t) => {
      const workspace = new Workspace(t);
      workspace.setPolicy({ default: "allow" });
      workspace.toolsluice("server", "add", "tested", "--policy", workspace.path("policy.json"), ...(await source(t)));
      await assertConformance(t, workspace, await workspace.serve("--anonymous-grant", "suite"), version);

      // The suite takes a denial for a good answer to its simplest call.
      const calls = workspace.log().filter((row) => row.tool === "test_simple_text" && row.decision === "allow");
      assert.ok(calls.some((row) => row.outcome === "succeeded"));
    });
  }
}
