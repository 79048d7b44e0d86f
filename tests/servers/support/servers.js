// Starts the popular servers, with placeholder keys and no network, and asks each for its tools.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const key = "placeholder";
const reference = (name, more) => ({ package: `@modelcontextprotocol/server-${name}`, bin: `mcp-server-${name}`, ...more });

/** `all` holds the further arguments and variables that switch on a server's optional tools. */
export const servers = {
  "chrome-devtools": {
    package: "chrome-devtools-mcp",
    bin: "chrome-devtools-mcp",
    args: ["--no-usage-statistics"],
    all: {
      args: [
        "--categoryExperimentalThirdParty",
        "--categoryExperimentalWebmcp",
        "--categoryExtensions",
        "--categoryNetworkMocks",
        "--categoryPwa",
        "--categoryWebauthn",
        "--experimentalVision",
        "--memoryDebugging",
      ],
    },
  },
  context7: { package: "@upstash/context7-mcp", bin: "context7-mcp" },
  "desktop-commander": { package: "@wonderwhy-er/desktop-commander", bin: "desktop-commander" },
  filesystem: reference("filesystem", { args: ["."] }),
  firecrawl: { package: "firecrawl-mcp", bin: "firecrawl-mcp", env: { FIRECRAWL_API_KEY: key } },
  github: reference("github"),
  gitlab: {
    package: "@zereight/mcp-gitlab",
    bin: "mcp-gitlab",
    env: { GITLAB_PERSONAL_ACCESS_TOKEN: key },
    all: { env: { GITLAB_TOOLSETS: "all" } },
  },
  kubernetes: { package: "mcp-server-kubernetes", bin: "mcp-server-kubernetes" },
  memory: reference("memory"),
  notion: { package: "@notionhq/notion-mcp-server", bin: "notion-mcp-server", env: { NOTION_TOKEN: key } },
  playwright: {
    package: "@playwright/mcp",
    bin: "playwright-mcp",
    all: { args: ["--caps=vision,pdf,devtools,testing,storage,network,config"] },
  },
  postgres: reference("postgres", { args: ["postgresql://database.invalid/shop"] }),
  sentry: {
    package: "@sentry/mcp-server",
    bin: "sentry-mcp",
    env: { SENTRY_ACCESS_TOKEN: key, OPENAI_API_KEY: key, EMBEDDED_AGENT_PROVIDER: "openai" },
  },
  slack: reference("slack", { env: { SLACK_BOT_TOKEN: key, SLACK_TEAM_ID: "T0" } }),
  tavily: { package: "tavily-mcp", bin: "tavily-mcp", env: { TAVILY_API_KEY: key } },
};

/** The preload holds only Node, so PATH leads to no other program. */
export const offlineEnvironment = (home) => ({
  HOME: home,
  PATH: home,
  TMPDIR: home,
  NODE_OPTIONS: `--require ${JSON.stringify(pathOf("offline.cjs"))}`,
});

async function listTools({ bin, args = [], env }, scratch) {
  const home = mkdtempSync(join(scratch, "server-"));
  const child = spawn(process.execPath, [pathOf(`../node_modules/.bin/${bin}`), ...args], {
    cwd: home,
    env: { ...env, ...offlineEnvironment(home) },
    timeout: 120_000,
    killSignal: "SIGKILL",
  });
  const exited = once(child, "exit");
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  child.stdin.on("error", (error) => (stderr += error.message));
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  const clientInfo = { name: "toolsluice-tests", version: "1" };
  send({ id: "start", method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const { id, result } = JSON.parse(line);
      if (id === "start") {
        send({ method: "notifications/initialized" });
        send({ id: "list", method: "tools/list", params: {} });
      } else if (id === "list") {
        if (!result?.tools?.length || result.nextCursor) {
          throw new Error(`${bin} did not list its tools on one page: ${line.slice(0, 500)}`);
        }
        return result.tools;
      }
    }
    throw new Error(`${bin} ended before it listed its tools:\n${stderr}`);
  } finally {
    child.kill("SIGKILL");
    await exited;
  }
}

/** Maps NAME to each server's default tools, and NAME-all to all the tools of one that has optional ones. */
export async function listAllTools(scratch) {
  const launches = Object.entries(servers).flatMap(([name, server]) => {
    const { bin, args = [], env, all } = server;
    const withAll = all && { bin, args: [...args, ...(all.args ?? [])], env: { ...env, ...all.env } };
    return [[name, server], ...(all ? [[`${name}-all`, withAll]] : [])];
  });
  const lists = new Map(launches.map(([name]) => [name, []]));
  const work = async () => {
    while (launches.length > 0) {
      const [name, launch] = launches.shift();
      lists.set(name, await listTools(launch, scratch));
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return lists;
}
