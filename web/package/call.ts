// Turns arguments into the module's text, and its failures into errors.

import { withProgress } from "./progress.js";
import type { Limit, PictureOptions, PuzzleSource, SearchOptions } from "./types.js";

/** Bad input, or a limit that left no result. The module stays usable. */
export class KlotskiError extends Error {
  override name = "KlotskiError";
  /** The message without its place. */
  declare readonly reason: string;
  /** The place in the text, counted from 1. */
  declare readonly line: number | null;
  declare readonly column: number | null;
  declare readonly limit: Limit | null;
}

export function textOf(source: PuzzleSource): string {
  if (typeof source === "string") return source;
  if (typeof source !== "object" || source === null) throw new TypeError(`a puzzle is a string or an object, not ${source}`);
  return "text" in source && typeof source.text === "string" ? source.text : JSON.stringify(source);
}

const MARKED_ENCODINGS = { "utf-8": [0xef, 0xbb, 0xbf], "utf-16le": [0xff, 0xfe], "utf-16be": [0xfe, 0xff] };

/** Bytes of no stated encoding go to the module as they are, which names the place of any that are not UTF-8. */
export function utf8Of(file: string | Uint8Array, name: string, encoding: string | undefined): Uint8Array {
  if (typeof file === "string") return utf8Of(new TextEncoder().encode(file), name, undefined);
  if (!ArrayBuffer.isView(file)) throw new TypeError("a file is a string or a Uint8Array");
  const label = Object.entries(MARKED_ENCODINGS).find(([, mark]) => mark.every((byte, at) => file[at] === byte))?.[0] ?? encoding;
  if (!label) return file;
  const decoder = new TextDecoder(label, { fatal: true });
  try {
    return new TextEncoder().encode(decoder.decode(file));
  } catch {
    const reason = `these bytes are not text in the encoding ${label}`;
    throw Object.assign(new KlotskiError(`${name}: ${reason}`), { reason, line: null, column: null, limit: null });
  }
}

/** JSON would turn these into null, which means that the option was not given. */
function finite(key: string, value: unknown): unknown {
  if (value === Infinity) return undefined;
  if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`options: ${key} is ${value}`);
  return value;
}

export function call(options: SearchOptions & PictureOptions, native: (settings: string) => string): string {
  const settings = JSON.stringify({ ...options, progress: Boolean(options.progress) }, finite);
  return withProgress(options.progress, () => {
    try {
      return native(settings);
    } catch (thrown) {
      if (typeof thrown !== "string") throw thrown;
      const { message, ...details } = JSON.parse(thrown);
      throw Object.assign(new KlotskiError(message), details);
    }
  });
}
