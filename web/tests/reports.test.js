// What the command's pictures and pages do on paper, and after the browser's Back.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, beforeEach, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { BROWSERS, klotski, run, scratch } from "./support.js";

const folder = scratch();
const made = (name, args, input) => {
  klotski([...args, join(folder, name)], input);
  return pathToFileURL(join(folder, name)).href;
};
const strip = made("strip.svg", ["render", "classic", "--solution", "--strip", "--output"]);
const rush = made("rush.html", ["explore", "rush-1", "--report"]);
const pack = made("pack.html", ["batch", "-", "--report"], Array.from({ length: 60 }, (_, row) => `{"name": "Level ${row}", "board": "1A9BF0C"}\n`).join(""));

for (const [name, launch] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let [browser, page] = [];
    before(async () => {
      browser = await launch();
    });
    beforeEach(async () => {
      page = await browser.newPage();
    });
    after(() => browser.close());

    /** The text of each sheet. */
    async function printed(address) {
      await page.goto(address);
      return run("pdftotext", ["-layout", "-", "-"], { input: await page.pdf({ format: "A4" }) }).split("\f").slice(0, -1);
    }

    test("prints every move of a strip on one sheet", async () => {
      const sheets = await printed(strip);
      const numbers = [...sheets[0].matchAll(/(\d+)\. /g)].map((match) => Number(match[1]));
      assert.deepEqual([sheets.length, numbers.sort((a, b) => a - b)], [1, Array.from({ length: 81 }, (_, move) => move + 1)]);
    });

    test("prints a table's headings on each of its sheets", async () => {
      const sheets = (await printed(pack)).filter((sheet) => /Level \d+ +solved/.test(sheet));
      assert.ok(sheets.length > 2);
      for (const sheet of sheets) assert.match(sheet, /board .*name +status/);
    });

    test("shows the rows that the search box asks for after Back", async () => {
      await page.goto(pack);
      await page.type("#filter", "Level 59");
      await page.goto(rush);
      await page.evaluate(() => history.back());
      await page.waitForSelector("#filter");
      const [asked, rows] = await page.evaluate(() => [document.querySelector("#filter").value, document.querySelectorAll("tbody tr").length]);
      assert.equal(rows, asked ? 1 : 60);
    });

    test("states the axis rule, shows bridges, and lets Space press a button", async () => {
      await page.goto(rush);
      assert.match(await page.$eval("#rule", (rule) => rule.innerText), /only along its length/);
      await page.click("#show-bridges");
      assert.equal(await page.$eval(".bridges", (path) => getComputedStyle(path).display), "none");
      await page.focus("#forward");
      await page.keyboard.press(" ");
      assert.deepEqual(await page.evaluate(() => ["slider", "play"].map((id) => document.getElementById(id)).map((it) => it.value || it.textContent)), ["1", "Play"]);
    });
  });
}
