// Joins the page, its worker and the module into one file, which needs no server.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const read = (path) => readFileSync(path, "utf8");
const fromReports = (name) => read(`../src/report/html/templates/${name}`);

/** The reports' own scripts, as the module that site/reports.d.ts describes. */
const reports = {
  name: "reports",
  setup(builder) {
    const names = [...read("site/reports.d.ts").matchAll(/^export function (\w+)/gm)].map((match) => match[1]);
    const contents = `${fromReports("page.js")}${fromReports("graph.js")}export { ${names} };`;
    builder.onResolve({ filter: /^\.\/reports\.js$/ }, () => ({ path: "reports", namespace: "reports" }));
    builder.onLoad({ filter: /^/, namespace: "reports" }, () => ({ contents }));
  },
};

async function bundled(entry, options) {
  const alias = { "klotski-solver": "./dist/package/index.js" };
  const { outputFiles } = await build({ entryPoints: [entry], alias, bundle: true, minify: true, write: false, ...options });
  return outputFiles[0].text;
}

// The worker is handed the compiled module, so it never looks for the file.
const worker = await bundled("site/worker.ts", { define: { "import.meta.url": "location.href" } });
const script = await bundled("site/main.ts", { format: "esm", plugins: [reports], define: { WORKER: JSON.stringify(worker) } });
const parts = {
  script,
  hash: createHash("sha256").update(script).digest("base64"),
  style: fromReports("report.css") + read("site/site.css"),
  module: readFileSync("dist/package/klotski.wasm", "base64"),
};
writeFileSync("dist/site/index.html", read("site/index.html").replace(/\{\{ (\w+) \}\}/g, (_, name) => parts[name]));
