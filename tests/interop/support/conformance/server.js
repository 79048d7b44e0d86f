// The server that the conformance suite expects, in both eras, on the official SDK.
import { McpServer, ResourceTemplate, fromJsonSchema } from "@modelcontextprotocol/server";
import { embedded, fromUser, image, objectOf, pixel, strings, text } from "./content.js";
import { multiRoundPrompt, multiRoundTools, stateCodec } from "./rounds.js";
import { tools } from "./tools.js";

const description = "For the conformance suite.";
const noArguments = fromJsonSchema(objectOf({}));

// Compiled once, since HTTP in 2026-07-28 makes a server for each request.
const compiledTools = Object.entries({ ...tools, ...multiRoundTools }).map(([name, { schema, run }]) => ({
  name,
  inputSchema: schema ? fromJsonSchema(schema) : noArguments,
  run,
}));

const prompts = [
  ["test_simple_prompt", undefined, () => fromUser(text("This is a simple prompt for testing."))],
  ["test_prompt_with_image", undefined, () => fromUser(image, text("Please describe it."))],
  ["test_input_required_result_prompt", undefined, multiRoundPrompt],
  [
    "test_prompt_with_arguments",
    fromJsonSchema(strings("arg1", "arg2")),
    ({ arg1, arg2 }) => fromUser(text(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  ],
  [
    "test_prompt_with_embedded_resource",
    fromJsonSchema(strings("resourceUri")),
    ({ resourceUri }) => fromUser(embedded(resourceUri), text("Please read it.")),
  ],
];

function registerResources(server) {
  const register = (name, place, mimeType, read) =>
    server.registerResource(name, place, { description, mimeType }, (uri, variables) => ({
      contents: [{ uri: uri.href, mimeType, ...read(variables) }],
    }));
  const template = new ResourceTemplate("test://template/{id}/data", { list: undefined });
  register("text", "test://static-text", "text/plain", () => ({ text: "Static text." }));
  register("binary", "test://static-binary", "image/png", () => ({ blob: pixel }));
  register("template", template, "application/json", ({ id }) => ({ text: JSON.stringify({ id }) }));
}

/** `sharedNotifier` reaches subscriptions that another instance serves. */
export function makeServer(sharedNotifier) {
  const server = new McpServer(
    { name: "conformance", version: "1.0.0" },
    {
      capabilities: { logging: {}, completions: {}, resources: { subscribe: true } },
      requestState: { verify: stateCodec.verify },
    },
  );
  const notifier = sharedNotifier ?? {
    toolsChanged: () => server.sendToolListChanged(),
    promptsChanged: () => server.sendPromptListChanged(),
  };
  for (const { name, inputSchema, run } of compiledTools) {
    server.registerTool(name, { description, inputSchema }, (args, context) => run(args, context, notifier));
  }
  for (const [name, argsSchema, get] of prompts) {
    server.registerPrompt(name, { description, argsSchema }, get);
  }
  registerResources(server);
  server.server.setRequestHandler("resources/subscribe", () => ({}));
  server.server.setRequestHandler("resources/unsubscribe", () => ({}));
  server.server.setRequestHandler("completion/complete", () => ({ completion: { values: ["paris", "park"] } }));
  return server;
}
