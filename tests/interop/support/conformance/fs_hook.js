// A module hook. The suite imports fs.globSync, which came with Node 22, but its `server` command never calls it.
const fsWithGlob = "data:text/javascript,export * from 'node:fs'; export const globSync = undefined;";

export const resolve = (specifier, context, next) =>
  specifier === "fs" && context.parentURL.includes("/@modelcontextprotocol/conformance/")
    ? { url: fsWithGlob, shortCircuit: true }
    : next(specifier, context);
