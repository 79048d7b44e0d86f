import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const sdkV2 = (name, mode) => ({
  name,
  Client: v2.Client,
  Stdio: StdioV2,
  Http: v2.StreamableHTTPClientTransport,
  options: { versionNegotiation: { mode } },
});

export const v1 = { name: "SDK v1", Client: ClientV1, Stdio: StdioV1, Http: HttpV1, options: {} };
export const v2Legacy = sdkV2("SDK v2 with a handshake", "legacy");
export const v2Probing = sdkV2("SDK v2 probing", "auto");
export const v2Modern = sdkV2("SDK v2 on 2026-07-28", { pin: "2026-07-28" });

export const textOf = (result) => result.content.map((item) => item.text).join("");
export const toolNames = async (client) => (await client.listTools()).tools.map((tool) => tool.name);
