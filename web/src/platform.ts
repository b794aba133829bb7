// All that differs between browsers and Node.js. Node's modules are
// fetched at run time, so that a bundler meets no import of them.
import type { Reply, Request } from "./protocol.js";

const node = (globalThis as { process?: Partial<Pick<NodeJS.Process, "getBuiltinModule">> }).process;

/** Node's threads, or undefined in a browser. */
export const threads = node?.getBuiltinModule?.("node:worker_threads");

export interface Thread {
  post(message: WebAssembly.Module | Request): void;
  /** An idle thread lets a Node.js process end. */
  setBusy(busy: boolean): void;
  stop(): void;
}

export async function compile(): Promise<WebAssembly.Module> {
  const url = new URL("./clvalidate.wasm", import.meta.url);
  const fs = node?.getBuiltinModule?.("node:fs/promises");
  if (fs) return WebAssembly.compile(await fs.readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url.href}: status ${response.status}`);
  // compileStreaming would refuse a server that does not know the file's media type.
  return WebAssembly.compile(await response.arrayBuffer());
}

export function startThread(onReply: (reply: Reply) => void, onError: (error: Error) => void): Thread {
  if (threads) {
    // The process's own flags, such as --input-type, need not suit the worker.
    const worker = new threads.Worker(new URL("./worker.js", import.meta.url), { execArgv: [], resourceLimits: { stackSizeMb: 64 } });
    worker.on("message", onReply).on("error", onError);
    return {
      post: (message) => worker.postMessage(message),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  }
  // Bundlers look for exactly this form.
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.onmessage = (event: MessageEvent<Reply>) => onReply(event.data);
  worker.onerror = (event) => onError(new Error(`the worker failed: ${event.message || "worker.js cannot be loaded"}`));
  return { post: (message) => worker.postMessage(message), setBusy: () => undefined, stop: () => worker.terminate() };
}
