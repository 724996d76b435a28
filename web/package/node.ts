// The entry for Node, whose `fetch` reads no files.

import { readFile } from "node:fs/promises";
import { load as loadFrom, type ModuleSource, type Solver } from "./index.js";

export { KlotskiError } from "./index.js";

export async function load(source?: ModuleSource): Promise<Solver> {
  return loadFrom(source ?? (await readFile(new URL("./klotski.wasm", import.meta.url))));
}
