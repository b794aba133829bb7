import { compile, startThread, type Thread } from "./platform.js";
import type { Reply, Request } from "./protocol.js";

interface Job {
  request: Request;
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
}

let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * Gives requests to one worker, one at a time. WebAssembly cannot be interrupted, and Go cannot
 * go on after a trap, so both cancelling and failing end the worker. The next request starts another.
 */
export class Queue {
  /** The first job is the one in progress. */
  #jobs: Job[] = [];
  #thread: Thread | undefined;

  async submit(request: Request, signal?: AbortSignal): Promise<Reply> {
    signal?.throwIfAborted();
    let cancel!: () => void;
    try {
      return await new Promise((resolve, reject) => {
        const job = { request, resolve, reject };
        cancel = () => this.#fail(job, signal?.reason);
        signal?.addEventListener("abort", cancel);
        if (this.#jobs.push(job) === 1) void this.#begin(job);
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }

  async #begin(job: Job): Promise<void> {
    try {
      const module = await (compiled ??= compile());
      if (job !== this.#jobs[0]) return;
      this.#thread ??= this.#start(module);
      this.#thread.setBusy(true);
      this.#thread.post(job.request);
    } catch (error) {
      compiled = undefined; // a failed download may work the next time
      this.#fail(job, error);
    }
  }

  #start(module: WebAssembly.Module): Thread {
    // A stopped worker's last message can still arrive.
    const current = () => (thread === this.#thread ? this.#jobs[0] : undefined);
    const thread = startThread(
      (reply) => {
        const job = current();
        job?.resolve(reply);
        if (job) this.#advance(reply.spent);
      },
      (error) => {
        const job = current();
        if (job) this.#fail(job, error);
        else if (thread === this.#thread) this.#advance(true);
      },
    );
    thread.post(module);
    return thread;
  }

  #fail(job: Job, reason: unknown): void {
    job.reject(reason);
    if (job === this.#jobs[0]) this.#advance(true);
    else this.#jobs = this.#jobs.filter((other) => other !== job);
  }

  #advance(stop: boolean): void {
    if (stop) {
      this.#thread?.stop();
      this.#thread = undefined;
    }
    this.#jobs.shift();
    if (this.#jobs[0]) void this.#begin(this.#jobs[0]);
    else this.#thread?.setBusy(false);
  }
}
