// Holds calls and the data in resources/servers against live tool definitions. Each function returns the faults in words.
import { servers } from "./servers.js";

const find = (tools, name) => tools.find((tool) => tool.name === name);

/** The schema itself, what it refers to, and its alternatives. */
function formsOf(schema, root) {
  const target = schema.$ref?.split("/").slice(1).reduce((node, name) => node[name], root);
  const others = [target, schema.anyOf, schema.oneOf, schema.allOf].flat().filter(Boolean);
  return [schema, ...others.flatMap((other) => formsOf(other, root))];
}

/** As in a policy's `roles`, a path also covers the items of an array. */
function hasPath(schema, steps, root) {
  const [step, ...rest] = steps;
  if (step === undefined || step === "**") {
    return true;
  }
  return formsOf(schema, root).some(
    ({ properties = {}, items }) =>
      (Object.hasOwn(properties, step) && hasPath(properties[step], rest, root)) ||
      (items && hasPath(items, step === "*" ? rest : steps, root)),
  );
}

/** Only names, required lists and enums are checked, and not below a choice of schemas. */
function valueFaults(schema, value, path) {
  if (Array.isArray(value)) {
    return value.flatMap((item) => valueFaults(schema.items ?? {}, item, `${path}.*`));
  }
  if (schema.enum && !schema.enum.includes(value)) {
    return [`${path} cannot be ${value}`];
  }
  if (!schema.properties) {
    return [];
  }
  const missing = (schema.required ?? []).filter((name) => !Object.hasOwn(value, name));
  return [
    ...missing.map((name) => `${path}.${name} is required`),
    ...Object.entries(value).flatMap(([name, item]) =>
      Object.hasOwn(schema.properties, name)
        ? valueFaults(schema.properties[name], item, `${path}.${name}`)
        : [`there is no ${path}.${name}`],
    ),
  ];
}

export function callFaults(call, tools) {
  const tool = find(tools, call.tool);
  const faults = tool ? valueFaults(tool.inputSchema, call.arguments, "args") : ["there is no such tool"];
  return faults.map((fault) => `${call.tool}: ${fault}`);
}

function entryFaults(name, { roles, options }, tools) {
  const schema = find(tools, name)?.inputSchema;
  if (!schema) {
    return [`there is no tool ${name}`];
  }
  return Object.keys({ ...roles, ...options })
    .filter((path) => !hasPath({ properties: { args: schema } }, path.split("."), schema))
    .map((path) => `${name} has no ${path}`);
}

export function serverDataFaults(data, lists) {
  const name = Object.keys(servers).find((candidate) => servers[candidate].package === data.package);
  if (!name) {
    return [`${data.package} is not among the servers`];
  }
  const allToolsOf = (server) => lists.get(`${server}-all`) ?? lists.get(server);
  const marks = data.recognised_by;
  return [
    ...marks.filter((mark) => !find(lists.get(name), mark)).map((mark) => `${mark} is not a default tool`),
    ...Object.keys(servers)
      .filter((other) => other !== name && marks.every((mark) => find(allToolsOf(other), mark)))
      .map((other) => `${other} would be recognised too`),
    ...Object.entries(data.tools).flatMap(([tool, entry]) => entryFaults(tool, entry, allToolsOf(name))),
  ];
}
