// The globals that the suite and the SDK expect, and Node 18 lacks.
import { File } from "node:buffer";
import { webcrypto } from "node:crypto";

globalThis.File ??= File;
globalThis.crypto ??= webcrypto;
