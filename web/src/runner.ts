// The page's end of the worker.

import type { Report, Request, Settings } from "./protocol.ts";

export class Runner {
  readonly #module: WebAssembly.Module;
  readonly #onReport: (report: Report) => void;
  #worker: Worker | undefined;

  constructor(module: WebAssembly.Module, onReport: (report: Report) => void) {
    this.#module = module;
    this.#onReport = onReport;
  }

  /** Ends whatever is running, gives back its memory, and makes a new VM. */
  restart(settings: Settings): void {
    this.#worker?.terminate();
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<Report>) => {
      if (worker === this.#worker) this.#onReport(data);
    };
    worker.onerror = () => {
      const message = "The worker could not be loaded. Is the server still running?";
      this.#onReport({ type: "failure", message, notes: [], site: null });
      this.#onReport({ type: "state", state: "idle" });
    };
    worker.postMessage(this.#module);
    this.send({ start: settings });
  }

  send(...requests: Request[]): void {
    this.#worker?.postMessage(requests);
  }
}
