// Starts the page, switches its views, and keeps the work in the address and in the browser.

import { load } from "klotski-solver";
import { Adviser } from "./adviser.js";
import { startAim } from "./aim.js";
import { Board } from "./board.js";
import { Desk, type View } from "./desk.js";
import { startEditor } from "./edit.js";
import { startExplorer } from "./explore.js";
import { Helper } from "./helper.js";
import { startOpening } from "./open.js";
import { startPlay } from "./play.js";
import { part } from "./reports.js";
import { startSharing } from "./share.js";
import { keep, keptWorks, linkedWork, linkTo, newWork } from "./work.js";

const trouble = (text: string): void => part("trouble").replaceChildren(text);

function compile(): Promise<WebAssembly.Module> {
  const text = atob(part("module").textContent ?? "");
  return WebAssembly.compile(new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)));
}

function startViews(desk: Desk): void {
  const buttons = document.querySelectorAll<HTMLButtonElement>("[data-view]");
  for (const button of buttons) button.onclick = () => desk.show(button.dataset.view as View);
  desk.on("view", () => {
    document.body.dataset.shown = desk.view;
    for (const button of buttons) button.ariaPressed = String(button.dataset.view === desk.view);
    for (const element of document.querySelectorAll<HTMLElement>("[data-views]")) element.hidden = !element.dataset.views?.includes(desk.view);
  });
  desk.on("puzzle", () => {
    for (const button of buttons) button.disabled = Boolean(desk.fault) && button.dataset.view !== "edit";
  });
  for (const dialog of document.querySelectorAll("dialog")) (dialog.querySelector(".close") as HTMLElement).onclick = () => dialog.close();
}

function startKeeping(desk: Desk): void {
  const remember = (): void => history.replaceState({ id: desk.work.id, view: desk.view }, "", desk.puzzle && linkTo(desk.puzzle.text, desk.work.metric));
  desk.on("puzzle", () => {
    trouble("");
    remember();
  });
  desk.on("view", remember);
  desk.on("position", () => {
    try {
      keep(desk.work);
      if (history.state.id !== desk.work.id) remember();
    } catch {
      trouble("This browser does not let the page keep your work. Use Share to save it.");
    }
  });
}

/** A reload finds its own work, and a link gives a fresh one. With neither, the last work goes on. */
function resume(desk: Desk): void {
  const [state, works] = [history.state ?? {}, keptWorks()];
  try {
    desk.open(works.find(({ id }) => id === state.id) ?? linkedWork() ?? works[0] ?? newWork("classic"));
  } catch (error) {
    const cause = `${location.hash ? "The link" : "Your last puzzle"} cannot be opened: ${(error as Error).message}.`;
    desk.open(desk.puzzle || desk.fault ? desk.work : newWork("classic"));
    trouble(cause);
  }
  desk.show(state.view ?? "play");
}

trouble("Loading the solver.");
const module = await compile().catch((error) => {
  trouble("This browser cannot run the solver, which needs WebAssembly.");
  throw error;
});
const desk = new Desk(await load(module));
// Listeners are called in this order, and the board must be in place before the advice that is drawn on it.
startViews(desk);
startKeeping(desk);
startAim(desk);
const board = new Board(desk);
const perform = startPlay(desk, board, new Adviser(desk, new Helper(module)));
startEditor(desk);
startExplorer(desk, new Helper(module), perform);
startOpening(desk, new Helper(module));
startSharing(desk);
(document.querySelector("main") as HTMLElement).hidden = false;
resume(desk);
addEventListener("hashchange", () => resume(desk));
