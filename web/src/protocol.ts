// What goes between a caller's thread and a worker. The first message to a worker is the compiled module.
import type { Diagnostic } from "./types.js";

export type Method = "check" | "layout" | "rewrite" | "run" | "suggest";

export interface Request {
  method: Method;
  /** The options as JSON, but for `files` and `signal`. */
  settings: string;
  source: Uint8Array;
  files: [string, Uint8Array][];
}

export interface Result {
  diagnostics: Diagnostic[];
  /** The answer to "suggest". */
  launch?: string;
}

export type Reply = ({ result: Result } | { error: string } | { exhausted: "stack" | "memory" }) & {
  /** The worker must not be used again. */
  spent: boolean;
};
