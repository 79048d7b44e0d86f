// The official suite's command line, made to run on Node 18 and 20 too.
import "./older_node.js";
import { register } from "node:module";

register("./fs_hook.js", import.meta.url);
await import("@modelcontextprotocol/conformance/dist/index.js");
