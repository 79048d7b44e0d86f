// The tools that finish in one round. Each is { run(args, context, host), schema? }.
import { setTimeout } from "node:timers/promises";
import { audio, embedded, form, image, objectOf, question, result, saying, strings, text } from "./content.js";

const pauseMs = 20;
const options = ["option1", "option2", "option3"];
const titled = options.map((value) => ({ const: value, title: value.toUpperCase() }));

const fieldsWithDefaults = objectOf({
  name: { type: "string", default: "John Doe" },
  age: { type: "integer", default: 30 },
  score: { type: "number", default: 95.5 },
  status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
  verified: { type: "boolean", default: true },
});

const fieldsWithChoices = objectOf({
  untitledSingle: { type: "string", enum: options },
  titledSingle: { type: "string", oneOf: titled },
  legacyEnum: { type: "string", enum: options, enumNames: titled.map(({ title }) => title) },
  untitledMulti: { type: "array", items: { type: "string", enum: options } },
  titledMulti: { type: "array", items: { anyOf: titled } },
});

const contactSchema = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  $defs: { address: { $anchor: "addressDef", ...strings("street", "city") } },
  ...objectOf({
    ...strings("name", "phone", "email").properties,
    address: { $ref: "#/$defs/address" },
    contactMethod: { type: "string", enum: ["phone", "email"] },
  }),
  allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
  if: { properties: { contactMethod: { const: "phone" } }, required: ["contactMethod"] },
  then: { required: ["phone"] },
  else: { required: ["email"] },
  additionalProperties: false,
};

async function elicit({ mcpReq }, params) {
  const answer = await mcpReq.send({ method: "elicitation/create", params });
  return saying(`Elicitation completed: action=${answer.action}, content=${JSON.stringify(answer.content)}`);
}

async function sample({ prompt }, { mcpReq }) {
  const answer = await mcpReq.send({ method: "sampling/createMessage", params: question(prompt) });
  return saying(`LLM response: ${answer.content.text}`);
}

async function log(args, { mcpReq }) {
  for (const line of ["Tool execution started", "Tool processing data", "Tool execution completed"]) {
    await mcpReq.log("info", line);
    await setTimeout(pauseMs);
  }
  return saying("Logged.");
}

async function reportProgress(args, { mcpReq }) {
  const progressToken = mcpReq._meta?.progressToken;
  for (const progress of progressToken === undefined ? [] : [0, 50, 100]) {
    await mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total: 100 } });
    await setTimeout(pauseMs);
  }
  return saying("Finished.");
}

const announcing = (change) => ({
  run(args, context, notifier) {
    notifier[change]();
    return saying("Announced.");
  },
});

export const tools = {
  test_simple_text: { run: () => saying("This is a simple text response for testing.") },
  test_image_content: { run: () => result(image) },
  test_audio_content: { run: () => result(audio) },
  test_embedded_resource: { run: () => result(embedded("test://embedded-resource")) },
  test_multiple_content_types: { run: () => result(text("Mixed:"), image, embedded("test://mixed-content-resource")) },
  test_error_handling: { run: () => ({ ...saying("This tool always fails."), isError: true }) },
  test_tool_with_logging: { run: log },
  test_logging_tool: { run: log },
  test_tool_with_progress: { run: reportProgress },
  test_reconnection: { run: () => saying("Still here.") },
  test_sampling: { schema: strings("prompt"), run: sample },
  test_elicitation: {
    schema: strings("message"),
    run: ({ message }, context) => elicit(context, form(strings("username", "email"), message)),
  },
  test_elicitation_sep1034_defaults: { run: (args, context) => elicit(context, form(fieldsWithDefaults)) },
  test_elicitation_sep1330_enums: { run: (args, context) => elicit(context, form(fieldsWithChoices)) },
  json_schema_2020_12_tool: { schema: contactSchema, run: () => saying("Noted.") },
  test_custom_headers: {
    schema: objectOf({ region: { type: "string", "x-mcp-header": "Region" } }),
    run: ({ region }) => saying(`Region: ${region}`),
  },
  test_trigger_tool_change: announcing("toolsChanged"),
  test_trigger_prompt_change: announcing("promptsChanged"),
};
