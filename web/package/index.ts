import initialise from "./native.js";
import * as solver from "./solver.js";

export { KlotskiError } from "./call.js";
export type { Position } from "./position.js";
export type * from "./types.js";

export type Solver = typeof solver;
/** Where `klotski.wasm` is, or its contents. */
export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<unknown> | undefined;

/** Loads the module, once. By default it lies beside this file. */
export async function load(source: ModuleSource = new URL("./klotski.wasm", import.meta.url)): Promise<Solver> {
  loading ??= initialise({ module_or_path: source }).catch((error) => {
    loading = undefined;
    throw error;
  });
  await loading;
  return solver;
}
