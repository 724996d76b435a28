// Carries a search's progress from the module to the caller.

import type { Progress } from "./types.js";

let listener: (json: string) => boolean = () => false;

/** The module calls this, and stops if it returns true. */
export const tellProgress = (json: string): boolean => listener(json);

/** An error must not unwind through the module, so one from `hear` stops the search and is thrown afterwards. */
export function withProgress<T>(hear: ((progress: Progress) => void) | undefined, search: () => T): T {
  const [outer, errors] = [listener, [] as unknown[]];
  listener = (json) => {
    try {
      if (!errors.length) hear?.(JSON.parse(json));
    } catch (error) {
      errors.push(error);
    }
    return errors.length > 0;
  };
  try {
    const result = search();
    if (!errors.length) return result;
  } catch (error) {
    errors.push(error);
  } finally {
    listener = outer;
  }
  throw errors[0];
}
