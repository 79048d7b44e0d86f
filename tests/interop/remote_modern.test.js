// Revision 2026-07-28 towards a remote server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { McpServer, fromJsonSchema } from "@modelcontextprotocol/server";
import { textOf } from "./support/clients.js";
import { RawClient, command, listen, until } from "./support/remote.js";
import {
  _meta,
  event,
  gatewayBefore,
  initialize,
  permissiveWorkspace,
  saying,
  scriptedServer,
  workspaceServing,
} from "./support/scripted_remote.js";
import { withoutSessions } from "./support/sdk_servers.js";

const mirrored = (type, header) => ({ type, "x-mcp-header": header });
const schemaOf = (properties) => ({ type: "object", properties });
const mismatch = { error: { code: -32020, message: "Header mismatch" } };

test("the official server accepts the headers made for a tool that the client never listed", async (t) => {
  const schema = schemaOf({
    region: mirrored("string", "Region"),
    deep: schemaOf({ count: mirrored("integer", "Count"), dry: mirrored("boolean", "Dry") }),
  });
  let runs = 0;
  const makeServer = () => {
    const server = new McpServer({ name: "mirroring", version: "1.0.0" });
    server.registerTool("query", { inputSchema: fromJsonSchema(schema) }, ({ region }) => saying(`${++runs} ${region}`));
    return server;
  };
  const client = new RawClient(t, permissiveWorkspace(t), ["--url", await listen(t, withoutSessions(makeServer))]);
  for (const [index, region] of ["west", "世界", " padded ", "a\r\nb", "=?base64?x?=", ""].entries()) {
    const reply = await client.ask("tools/call", { _meta, name: "query", arguments: { region, deep: { count: -7, dry: true } } });
    assert.equal(reply.result && textOf(reply.result), `${index + 1} ${region}`, JSON.stringify(reply));
  }
});

test("a header mismatch is retried once, and only with other headers", async (t) => {
  const pageWith = (region) => ({ tools: [{ name: "query", inputSchema: schemaOf({ region }) }] });
  const pages = { first: pageWith({ type: "string" }) };
  const { client, server } = await gatewayBefore(t, (x) => {
    return x.method === "tools/list" ? x.json({ result: pages[x.params.cursor ?? "first"] }) : x.json(mismatch, 400);
  });
  await client.ask("tools/list", { _meta });
  Object.assign(pages, { first: { tools: [], nextCursor: "" }, "": pageWith(mirrored("string", "Region")) });
  const params = { _meta, name: "query", arguments: { region: "west" } };
  assert.deepEqual((await client.ask("tools/call", params)).error, mismatch.error);
  assert.deepEqual((await client.ask("tools/call", params)).error, mismatch.error);
  assert.deepEqual(server.all("tools/call").map(({ headers }) => headers["mcp-param-region"]), [undefined, "west", "west"]);
});

test("a tool with an invalid annotation is left out, with a warning", async (t) => {
  const tools = [{ name: "bad", inputSchema: schemaOf({ n: mirrored("number", "N") }) }, { name: "good", inputSchema: schemaOf({}) }];
  const { client } = await gatewayBefore(t, (x) => x.json({ result: { tools } }));
  assert.deepEqual((await client.ask("tools/list", { _meta })).result.tools, [tools[1]]);
  await until(t, () => client.stderr.includes("The tool 'bad' is left out"));
});

test("an HTTP client's unknown Mcp-Param header is passed on, and its token is not", async (t) => {
  const server = await scriptedServer(t);
  const workspace = await workspaceServing(t, server);
  const token = workspace.toolsluice("grant", "add", "tested", "interop").trim();
  const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": "tools/call", "mcp-name": "tool", "mcp-param-tenant": "a" };
  const response = await fetch(await workspace.serve(), {
    method: "POST",
    headers: { ...headers, authorization: `Bearer ${token}`, "content-type": "application/json", accept: "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { _meta, name: "tool" } }),
  });
  assert.equal(textOf((await response.json()).result), "ran");
  const [sent] = server.all("tools/call");
  assert.deepEqual({ ...sent.headers, ...headers }, { ...sent.headers });
  assert.equal(sent.headers.authorization, undefined);
});

test("a subscription stays open, and cancelling closes its response and posts nothing", async (t) => {
  const { client, server } = await gatewayBefore(t, (x) => {
    const params = { _meta: { "io.modelcontextprotocol/subscriptionId": x.id }, notifications: {} };
    return x.method === "subscriptions/listen" && x.stream().write(event({ method: "notifications/subscriptions/acknowledged", params }));
  });
  client.send({ id: 5, method: "subscriptions/listen", params: { _meta, notifications: { resourcesListChanged: true } } });
  assert.match((await client.next()).method, /acknowledged$/);
  await client.ask("tools/call", { _meta, name: "tool" });
  assert.equal(server.seen[0].isClosed, false);

  client.send({ method: "notifications/cancelled", params: { requestId: 5 } });
  await until(t, () => server.seen[0].isClosed);
  await client.close();
  assert.deepEqual(server.methods(), ["subscriptions/listen", "tools/call"]);
});

test("a broken stream is not resumed", async (t) => {
  const { client, server } = await gatewayBefore(t, (x) => x.method === "tools/call" && x.stream().end("id: 1\nretry: 1\n\n"));
  assert.match((await client.ask("tools/call", { _meta, name: "tool" })).error.message, /held no answer/);
  assert.deepEqual([server.methods(), server.all("GET")], [["tools/call"], []]);
});

test("a server of a later revision is named as such, to a client and by a scan", async (t) => {
  const error = { code: -32022, message: "Unsupported protocol version", data: { supported: ["2031-01-01"] } };
  const { client, server, workspace } = await gatewayBefore(t, (x) => x.json({ id: null, error }, 400));
  client.send(initialize);
  assert.deepEqual(await client.next(), { jsonrpc: "2.0", id: "init", error });
  await until(t, () => client.stderr.includes("speaks only these revisions: 2031-01-01"));
  assert.match((await command(workspace, ["scan", "--url", server.url])).err, /speaks no revision of MCP that Toolsluice knows/);
  assert.deepEqual(server.all("GET"), []);
});
