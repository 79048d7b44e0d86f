// A server of both eras on the official SDK. Usage: recording_server.js RECORD_FILE TOOLS_JSON
// It appends the name of each tool called to RECORD_FILE.
import { appendFileSync } from "node:fs";
import { McpServer, fromJsonSchema } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const [recordPath, toolsJson] = process.argv.slice(2);

serveStdio(() => {
  const server = new McpServer({ name: "recording", version: "1.0.0" });
  for (const { name, description, parameters = [] } of JSON.parse(toolsJson)) {
    const properties = Object.fromEntries(parameters.map((parameter) => [parameter, { type: "string" }]));
    server.registerTool(name, { description, inputSchema: fromJsonSchema({ type: "object", properties }) }, () => {
      appendFileSync(recordPath, `${name}\n`);
      return { content: [{ type: "text", text: `${name} ran` }] };
    });
  }
  return server;
});
