// What the tests share: the command, scratch folders and browsers.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** What a program prints. It must succeed, unless it `mayFail`. */
export function run(program, args, { mayFail, ...options } = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
  if (error || (status && !mayFail)) throw error ?? new Error(`${program} ${args.join(" ")}: ${stdout}${stderr}`);
  return stdout;
}

export const klotski = (args, input) => run(process.env.KLOTSKI ?? inRepository("target/debug/klotski"), args, { input, mayFail: true });

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "klotski-web-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

// Chromium does not start as root with its sandbox on.
const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

export const BROWSERS = {
  Chromium: () => puppeteer.launch({ executablePath: run("which", ["chromium"]).trim(), args: sandbox }),
  Firefox: () => puppeteer.launch({ browser: "firefox", executablePath: run("which", ["firefox-esr"]).trim() }),
};
