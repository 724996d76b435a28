// Times the WebAssembly package against one thread of the command, in alternate runs.
//
//   node benches/web_package.js target/release/klotski

import { execFileSync } from "node:child_process";
import { load } from "../web/dist/package/node.js";

const PAIRS = 9;
const ks = await load();
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

for (const puzzle of ["classic", "10B7F33", "euler-766"]) {
  const native = () => JSON.parse(execFileSync(process.argv[2], ["explore", puzzle, "--threads=1", "--json"], { maxBuffer: 2 ** 28 }));
  const pairs = Array.from({ length: PAIRS }, () => [ks.explore(puzzle), native()].map(({ run }) => 1000 * run.seconds));
  const [ratios, times] = [pairs.map(([own, peer]) => own / peer), [0, 1].map((side) => median(pairs.map((pair) => pair[side])).toFixed(1))];
  const [least, middle, most] = [Math.min(...ratios), median(ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(1));
  console.log(`${puzzle}: ${times[0]} ms against ${times[1]} ms, ${middle} times (${least} to ${most})`);
}
