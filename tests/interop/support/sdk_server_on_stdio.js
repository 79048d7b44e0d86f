// Usage: sdk_server_on_stdio.js v1|v2 RECORD_FILE
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { makeServer } from "./sdk_servers.js";

const [generation, recordPath] = process.argv.slice(2);

if (generation === "v1") {
  await makeServer(generation, recordPath).connect(new StdioServerTransport());
} else {
  serveStdio(() => makeServer(generation, recordPath));
}
