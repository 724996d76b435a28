// The page, in real browsers with a real pointer.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { BROWSERS, inRepository, scratch } from "./support.js";

const SCREENS = { desktop: { width: 1200, height: 800 }, phone: { width: 375, height: 720, hasTouch: true } };
const requests = [];
const server = createServer((request, response) => {
  requests.push(request.url);
  response.setHeader("content-type", "text/html").end(readFileSync(inRepository("web/dist/site/index.html")));
}).listen(0, "127.0.0.1");
after(() => server.close());

/** A person at the page, with a mouse or else a finger. */
function personAt(page, screen) {
  const middle = (selector, [row, column]) =>
    page.$eval(`${selector} .pieces`, (layer, y, x) => {
      layer.ownerSVGElement.scrollIntoView({ block: "nearest" });
      const point = new DOMPoint(40 * x + 20, 40 * y + 20).matrixTransform(layer.getScreenCTM());
      return [Math.round(point.x), Math.round(point.y)];
    }, row, column);
  const text = (selector) => page.$eval(selector, (element) => element.textContent);
  return {
    text,
    async visit(hash = "") {
      await page.goto("about:blank");
      await page.goto(`http://127.0.0.1:${server.address().port}/${hash}`);
      await page.waitForSelector("body[data-shown]");
    },
    async drag(selector, ...cells) {
      const points = [];
      for (const cell of cells) points.push(await middle(selector, cell));
      const [{ mouse, touchscreen }, first] = [page, points.shift()];
      await (screen.hasTouch ? touchscreen.touchStart(...first) : mouse.move(...first).then(() => mouse.down()));
      for (const point of points) await (screen.hasTouch ? touchscreen.touchMove(...point) : mouse.move(...point, { steps: 4 }));
      await (screen.hasTouch ? touchscreen.touchEnd() : mouse.up());
    },
    async sees(selector, pattern) {
      const matches = (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent ?? "");
      await page.waitForFunction(matches, { timeout: 30_000, polling: 30 }, selector, pattern.source).catch(async () => assert.match(await text(selector), pattern));
    },
    async counts(made, needed) {
      await this.sees("#made", new RegExp(`^${made}$`));
      await this.sees('#needed[aria-busy="false"]', new RegExp(`^${needed}$`));
    },
    use: (tool) => page.click(`#tools label:has([value="${tool}"])`),
    fits: async () => assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways"),
  };
}

const linkTo = (puzzle) => `#${new URLSearchParams({ puzzle })}`;

for (const [name, launch] of Object.entries(BROWSERS)) {
  describe(name, () => {
    let browser;
    before(async () => {
      browser = await launch();
    });
    after(() => browser.close());

    const tried = (title, screen, steps) =>
      test(title, async () => {
        const context = await browser.createBrowserContext();
        const [page, errors] = [await context.newPage(), []];
        page.on("pageerror", (error) => errors.push(error));
        await page.setViewport(name === "Firefox" ? { width: screen.width, height: screen.height } : screen);
        await steps(page, personAt(page, screen)).finally(() => context.close());
        assert.deepEqual(errors, []);
        assert.deepEqual([...new Set(requests)], ["/"]);
      });

    for (const [size, screen] of Object.entries(SCREENS)) {
      tried(`plays, follows the graph and survives a reload on a ${size}`, screen, async (page, person) => {
        await person.visit();
        await person.counts(0, 81);
        await person.drag("#board", [0, 1], [1, 1]);
        await person.counts(0, 81);
        await person.drag("#board", [3, 1], [4, 1], [4, 2]);
        await person.counts(1, 81);
        await page.click("#undo");
        await person.drag("#board", [4, 3]);
        await person.drag("#board", [4, 2]);
        await person.counts(1, 80);
        await page.click("#hint");
        await person.sees("#advice", /^An optimal move is F\s↓/);
        await page.keyboard.press("f");
        await page.keyboard.press("ArrowDown");
        await person.counts(2, 79);
        await person.fits();

        await page.reload();
        await page.waitForSelector("body[data-shown]");
        await person.counts(2, 79);
        await person.sees("#optimum", /^81$/);
        await page.click('[data-view="explore"]');
        await person.sees("#whereabouts", /is the layout on your board/);
        assert.match(await person.text("#findings"), /25,955.*bridges\s*1,078/s);
        assert.equal((await page.$$("#exits [data-route]")).length, 30);
        const dot = () => page.$eval("#here", ({ style }) => style.cssText);
        const earlier = await dot();
        await page.click("#restart");
        assert.notEqual(await dot(), earlier);
        await page.click("#undo");
        assert.equal(await dot(), earlier);
        await person.fits();
      });

      tried(`draws a puzzle, is told its faults and shares it on a ${size}`, screen, async (page, person) => {
        await person.visit();
        await page.click("#open");
        await page.click("#blank");
        await person.drag("#drawing", [0, 0], [0, 2], [1, 2]);
        await person.sees("#advice", /no goal/);
        await person.use("goal");
        await person.drag("#drawing", [0, 0], [3, 1]);
        await person.sees("#optimum", /^1$/);
        await person.use("wall");
        await person.drag("#drawing", [2, 0], [2, 3]);
        await person.sees("#optimum", /^none$/);
        await person.use("gate");
        await person.drag("#drawing", [2, 0], [2, 2]);
        await person.sees("#optimum", /^1$/);
        await person.use("erase");
        await person.drag("#drawing", [0, 1]);
        await person.sees("#fault", /^Row 1, column 3: piece A lies in separate places/);
        await page.reload();
        await page.waitForSelector("#drawing .faulty");
        await page.click("#split");
        await person.sees("#optimum", /^1$/);
        await person.fits();

        await page.click("#share");
        assert.match(await person.text("#text"), /rules: split\nA.A.\n..A.\n---#\n....\n....\ngoal:\n....\n....\n....\n.A.A\n...A\n$/);
        await person.visit(new URL(await person.text("#link")).hash);
        await person.counts(0, 1);
        await page.click("#solve");
        await person.sees("#advice", /^Solved in 1 move, which is the optimum/);
      });
    }

    tried("loses no work to an edit, a restart or another tab", SCREENS.desktop, async (page, person) => {
      await person.visit();
      await person.drag("#board", [4, 3], [4, 2]);
      await page.click("#restart");
      await page.reload();
      await person.counts(0, 81);
      await page.click("#undo");
      await person.counts(1, 80);

      await page.click('[data-view="edit"]');
      await page.type("#name", "!");
      await person.use("goal");
      await person.drag("#drawing", [3, 1], [4, 1]);
      await person.sees("#fault", /^Row 5, column 2: the goal of piece . overlaps another/);
      await page.reload();
      await page.waitForSelector("#drawing .faulty");
      await page.click("#undo-edit");
      await page.click('[data-view="play"]');
      await person.counts(1, 80);

      const other = await page.browserContext().newPage();
      const second = personAt(other, SCREENS.desktop);
      await second.visit();
      await second.drag("#board", [3, 3], [4, 3]);
      await second.counts(2, 79);
      await page.bringToFront();
      await page.click("#undo");
      await other.reload();
      await second.counts(2, 79);
      await page.reload();
      await person.counts(0, 81);
    });

    tried("opens files and text, and keeps their words as words", SCREENS.desktop, async (page, person) => {
      const hostile = "<img src=x onerror=alert(1)>";
      await person.visit(linkTo(`name: ${hostile}\n<&.\n...\ngoal:\n...\n..<`));
      await person.counts(0, 1);
      await page.click('[data-view="explore"]');
      await page.waitForSelector("#graph");
      assert.deepEqual([await person.text("#title"), await page.$("img")], [hostile, null]);

      await page.click("#open");
      await page.type("#pasted", "AB\nBA");
      await page.click("#read");
      await person.sees("#refusal", /^Line 2, column 2: piece A lies in separate places/);
      const file = join(scratch(), "pack.csv");
      writeFileSync(file, `name,board\nFirst,1A9BF0C\n${hostile},AABB/AACD/..CD/EFFG/EHHI\n`);
      await (await page.$("#file")).uploadFile(file);
      await person.sees("#found h3", /^2 puzzles in pack.csv/);
      await page.click("#found .shelf div:last-child button");
      await person.sees("#title", /^<img/);
      assert.equal(await page.$("img"), null);

      await person.visit(linkTo("AB/BA"));
      await person.sees("#trouble", /^The link cannot be opened: .*separate places/);
    });

    tried("gives a large puzzle a solution and a bound, and can be stopped", SCREENS.desktop, async (page, person) => {
      await person.visit(linkTo(readFileSync(inRepository("data/twenty-four.txt"), "utf8")));
      await person.sees("#needed", /^\d+–\d+$/);
      await person.sees("#solving", /^Searching: [\d,]+ layouts?\.Stop$/);
      await page.click("#solving button");
      await person.sees("#solving", /^The search was stopped\.Search longer$/);
      await page.click("#hint");
      await person.sees("#advice", /^The best move known/);
      await page.click('[data-view="explore"]');
      await page.click("#exploring button");
      await person.sees("#exploring", /^The search was stopped/);
    });
  });
}
