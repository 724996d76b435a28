// Runs one job at a time, away from the page.

import { type FileOptions, type KlotskiError, load, type Progress, type SearchOptions, type Solver } from "klotski-solver";

/** Progress is told at most once in so many milliseconds. */
const INTERVAL = 100;

const JOBS = {
  solve: (ks: Solver, text: string, options: SearchOptions) => ks.solve(text, { ...options, progress }),
  report: (ks: Solver, text: string, options: SearchOptions) => ks.report(text, { ...options, progress }),
  /** A single typed line may also be a bundled name. */
  read: (ks: Solver, file: string | Uint8Array, { name, encoding, ...options }: FileOptions) =>
    typeof file === "string" && !/^[[{]|\n/.test(file.trim()) ? [ks.puzzle(file, options)] : ks.read(file, { ...options, name, encoding }),
};

export type Jobs = typeof JOBS;
export type Failure = Pick<KlotskiError, "message" | "limit">;
export type Reply = { progress: Progress } | { result: unknown } | { failure: Failure };

const reply = (message: Reply): void => postMessage(message);
let toldAt = 0;

function progress(progress: Progress): void {
  if (performance.now() < toldAt + INTERVAL) return;
  toldAt = performance.now();
  reply({ progress });
}

self.onmessage = async ({ data: { module, job, input, options } }: MessageEvent) => {
  try {
    const ks = await load(module);
    toldAt = performance.now();
    reply({ result: JOBS[job as keyof Jobs](ks, input, options) });
  } catch (error) {
    const { message, limit } = error as KlotskiError;
    reply({ failure: error instanceof WebAssembly.RuntimeError ? { message: `the solver stopped (${message}), perhaps for lack of memory`, limit: null } : { message, limit } });
  }
};
