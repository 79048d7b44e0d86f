// A server of both eras with no SDK, so that tests see exact bytes. Appends each line it reads to argv[2].
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const recordPath = process.argv[2];
const subscriptionKey = "io.modelcontextprotocol/subscriptionId";
const toolPages = [["secret_a", "secret_b"], ["get_status", "secret_c"], ["delete_everything"]];

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (value) => ({ content: [{ type: "text", text: value }] });

const parked = [];
const callsByQuestion = new Map();

// What a handler returns is the result; with none, the request stays open.
const tools = {
  crash: () => process.exit(3),
  fail: () => ({ ...text("It failed."), isError: true }),
  park: ({ id }) => void parked.push(id),
  unpark: () => {
    parked.splice(0).forEach((id) => send({ id, result: text("late") }));
    return text("unparked");
  },
  slow: ({ id }) => void setTimeout(() => send({ id, result: text("slow") }), 200),
  deaf: () => {
    process.stdin.pause();
    const timer = setInterval(() => {
      if (existsSync(`${recordPath}.wake`)) {
        clearInterval(timer);
        process.stdin.resume();
      }
    }, 20);
    return text("deaf");
  },
  big: ({ params }) => text("é".repeat(params.arguments.length)),
  exact: ({ id }) => void process.stdout.write(`{"result":{"n":9007199254740993, "x":1.10},"id":${id},"jsonrpc":"2.0"}\n`),
  progress: ({ params }) => {
    send({ method: "notifications/progress", params: { progressToken: params._meta.progressToken, progress: 1 } });
    return text("done");
  },
  question: ({ id }) => {
    const questionId = callsByQuestion.size;
    callsByQuestion.set(questionId, id);
    send({ id: questionId, method: "roots/list" });
  },
  rounds: ({ params }) =>
    params.requestState ? text("finished") : { resultType: "input_required", requestState: "s1" },
  announce: () => {
    send({ method: "notifications/tools/list_changed" });
    return text("announced");
  },
  task: () => ({ task: { taskId: "t1", status: "working" } }),
};

// argv[2] + ".tools" may hold other pages of definitions, or the name of one of these.
const listFaults = {
  unknown: (id) => void send({ id, error: { code: -32601, message: "Method not found" } }),
  error: (id) => void send({ id, error: { code: -32603, message: "No list" } }),
  silence: () => undefined,
  crash: () => process.exit(4),
  circle: () => ({ tools: [], nextCursor: "again" }),
};

const offeredPages = () =>
  existsSync(`${recordPath}.tools`)
    ? JSON.parse(readFileSync(`${recordPath}.tools`, "utf8"))
    : toolPages.map((names) => names.map((name) => ({ name, inputSchema: { type: "object" } })));

const methods = {
  initialize: ({ params }) => ({
    protocolVersion: params.protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "scripted", version: "1" },
  }),
  "tools/list": ({ id, params }) => {
    const pages = offeredPages();
    if (typeof pages === "string") {
      return listFaults[pages](id);
    }
    const page = Number(params?.cursor ?? 0);
    return {
      tools: pages[page],
      nextCursor: page + 1 < pages.length ? String(page + 1) : undefined,
      ttlMs: 60000,
      cacheScope: "public",
    };
  },
  "tools/call": (request) => (tools[request.params.name] ?? (() => text("ran")))(request),
  "subscriptions/listen": ({ id }) =>
    void send({
      method: "notifications/subscriptions/acknowledged",
      params: { _meta: { [subscriptionKey]: id }, notifications: {} },
    }),
  "tasks/result": () => text("task done"),
};

createInterface({ input: process.stdin })
  .on("line", (line) => {
    appendFileSync(recordPath, `${line}\n`);
    const message = JSON.parse(line);
    if (message.method === undefined) {
      send({ id: callsByQuestion.get(message.id), result: text(JSON.stringify(message.result ?? message.error)) });
    } else if (message.id !== undefined) {
      const result = (methods[message.method] ?? (() => ({ from: "server" })))(message);
      if (result !== undefined) {
        send({ id: message.id, result });
      }
    }
  })
  // As many servers do, whatever is still open.
  .on("close", () => process.stdout.write("", () => process.exit(0)));
