// The page's end of a worker.

import type { Progress } from "klotski-solver";
import type { Failure, Jobs, Reply } from "./worker.js";

/** The worker's script, which bundle.js puts here. */
declare const WORKER: string;

const script = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
/** A module never gives memory back, so a worker that was busy for more milliseconds than this is not kept. */
const LONG_JOB = 2000;

/** What one search may use. Two can run at once, and a phone ends a page that takes much. */
export const MEMORY = (matchMedia("(pointer: coarse)").matches ? 192 : 768) * 2 ** 20;

export interface Listener<T> {
  progress?(progress: Progress): void;
  done(result: T): void;
  failed(failure: Failure): void;
}

export class Helper {
  #module: WebAssembly.Module;
  #idle?: Worker;
  #busy?: Worker;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  get isBusy(): boolean {
    return this.#busy !== undefined;
  }

  /** Stops the job before it, whose listener hears no more. */
  run<J extends keyof Jobs>(job: J, input: Parameters<Jobs[J]>[1], options: Parameters<Jobs[J]>[2], listener: Listener<ReturnType<Jobs[J]>>): void {
    this.stop();
    const [worker, began] = [this.#idle ?? new Worker(script), performance.now()];
    [this.#busy, this.#idle] = [worker, undefined];
    const hear = (reply: Reply): void => {
      if (this.#busy !== worker) return;
      if ("progress" in reply) return listener.progress?.(reply.progress);
      if ("result" in reply && performance.now() < began + LONG_JOB) [this.#busy, this.#idle] = [undefined, worker];
      this.stop();
      if ("result" in reply) listener.done(reply.result as ReturnType<Jobs[J]>);
      else listener.failed(reply.failure);
    };
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = () => hear({ failure: { message: "this browser would not start a worker", limit: null } });
    worker.postMessage({ module: this.#module, job, input, options });
  }

  /** A busy worker reads no messages, so it can only be ended. */
  stop(): void {
    this.#busy?.terminate();
    this.#busy = undefined;
  }
}

/** Fills a line that tells how a search goes, and may offer one thing to do about it. */
export function showProgress(line: HTMLElement, text: string, offer?: [label: string, action: () => void]): void {
  const button = line.lastElementChild as HTMLButtonElement;
  (line.firstElementChild as HTMLElement).textContent = text;
  button.hidden = !offer;
  // A button whose text is replaced while it is pressed loses the click.
  if (offer && button.textContent !== offer[0]) button.textContent = offer[0];
  button.onclick = offer?.[1] ?? null;
}
