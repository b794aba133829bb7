// Checks, hardens, sanitizes and runs OpenCL C kernels.
//
// A fault in the program is always a diagnostic. A call rejects only if it makes no sense,
// such as one with an unknown option or a launch that does not fit, or if it is cancelled.
import { call } from "./call.js";
import type { Contents, Diagnostic, Options, Outcome, RewriteOptions, Rewritten, RunOptions, Struct } from "./types.js";

export type * from "./types.js";

/** Returns what is wrong with a program. It passes if no diagnostic is an error. */
export async function check(source: Contents, options?: Options): Promise<{ diagnostics: Diagnostic[] }> {
  return call("check", source, options);
}

/** Returns a program's address-space structs. There are none if any diagnostic is an error. */
export async function layout(source: Contents, options?: Options): Promise<{ diagnostics: Diagnostic[]; structs: Struct[] }> {
  return { structs: [], ...(await call("layout", source, options)) };
}

/** Hardens or sanitizes a program. `rewritten` is missing if any diagnostic is an error. */
export async function rewrite(source: Contents, options?: RewriteOptions): Promise<{ diagnostics: Diagnostic[]; rewritten?: Rewritten }> {
  return call("rewrite", source, options);
}

/** Sanitizes a program and runs it on the embedded engine. `outcome` is missing if any diagnostic is an error. */
export async function run(source: Contents, options?: RunOptions): Promise<{ diagnostics: Diagnostic[]; outcome?: Outcome }> {
  return call("run", source, options);
}
