// Replays a list of moves.

/** @typedef {{title: string, moves: string, early_goal?: number}} Route A move is a piece's number and its path, as in "3DL". */
/** @typedef {{goal: KitBoard | null, legend?: string, rule?: string, route: Route}} Play */

const STEPS = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };
const ARROWS = { U: "↑", D: "↓", L: "←", R: "→" };
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" };
const MILLISECONDS_A_CELL = 150;

class Player {
  /** Hears the number of moves made, or null while another route than the solution is shown. */
  onshow = () => {};
  timer = null;

  /** @param {string} metric */
  constructor(metric) {
    this.metric = metric;
    const go = (count) => {
      this.pause();
      this.show(count);
    };
    const actions = {
      first: () => go(0),
      back: () => go(this.made - 1),
      play: () => this.toggle(),
      forward: () => go(this.made + 1),
      last: () => go(this.moves.length),
      solution: () => this.load(this.solution),
    };
    for (const [id, action] of Object.entries(actions)) part(id).onclick = action;
    part("slider").oninput = () => go(Number(part("slider").value));
    part("moves").onclick = ({ target }) => {
      if (!target.closest("li") || !getSelection().isCollapsed) return;
      go(target.closest("li").value);
      part("stage").scrollIntoView({ block: "nearest" });
    };
    document.addEventListener("keydown", (event) => {
      const action = actions[KEYS[event.key]];
      if (!action || !this.takes(event)) return;
      event.preventDefault();
      action();
    });
  }

  /** Out of sight, the keys scroll. Space presses whatever has the focus, if it can be pressed. */
  takes({ key, target, altKey, ctrlKey, metaKey }) {
    const { top, bottom } = part("player").getBoundingClientRect();
    const isPress = key === " " && target.matches("button, summary");
    return bottom > 0 && top < innerHeight && this.moves?.length && !(isPress || altKey || ctrlKey || metaKey);
  }

  /** @param {KitBoard} board @param {Play} play */
  open(board, { goal, legend, rule, route }) {
    const { picture, pieces, places } = assemble(board);
    Object.assign(this, { pieces, places, solution: route });
    part("stage").replaceChildren(picture);
    part("goal").hidden = !goal;
    part("goal").lastElementChild.replaceChildren(goal ? assemble(goal).picture : "");
    part("legend").textContent = legend ? `In the author's words, ${legend}.` : "";
    part("rule").textContent = rule ?? "";
    part("score").hidden = !goal && !legend && !rule;
    this.load(route);
  }

  /** @param {Route} route */
  load(route) {
    this.pause();
    const places = [...this.places];
    // Each move has the places that its piece passes through.
    const move = ([, piece, path]) => {
      const track = [places[piece]];
      for (const way of path) track.push(track.at(-1).map((value, axis) => value + STEPS[way][axis] * cellSide()));
      places[piece] = track.at(-1);
      const text = `${this.pieces[piece].textContent}\u00a0${[...path].map((way) => ARROWS[way]).join("")}`;
      return { piece, track, text };
    };
    Object.assign(this, { route, made: 0, moves: [...route.moves.matchAll(/(\d+)([UDLR]+)/g)].map(move) });
    part("playing").textContent = route.title;
    part("slider").max = this.moves.length;
    part("solution").hidden = route === this.solution;
    part("listing").hidden = !this.moves.length;
    part("controls").hidden = !this.moves.length && route === this.solution;
    part("moves").replaceChildren();
    this.moves.forEach(({ text }, index) => {
      const item = add(part("moves"), "li", "", { value: index + 1, class: index >= route.early_goal ? "past-goal" : "" });
      add(item, "small", `${index + 1}.`);
      item.append(` ${text}`);
    });
    const longest = this.moves.reduce((most, { text }) => Math.max(most, text.length), 0);
    part("moves").style.setProperty("--letters", Math.min(longest, 8));
    part("moves").style.setProperty("--digits", String(this.moves.length).length);
    part("early").hidden = route.early_goal === undefined;
    part("early").textContent = `This way meets the goal after ${counted(route.early_goal ?? 0, this.metric)}. The rest, in italics, lead on to the exit layout.`;
    for (const button of document.querySelectorAll("[data-route]")) button.setAttribute("aria-pressed", false);
    this.show(0);
  }

  /** @param {number} count The moves to have made. */
  show(count) {
    const [before, made] = [this.made, Math.max(0, Math.min(this.moves.length, count))];
    const places = [...this.places];
    for (const { piece, track } of this.moves.slice(0, made)) places[piece] = track.at(-1);
    const last = this.moves[made - 1];
    this.pieces.forEach((piece, number) => {
      for (const animation of piece.getAnimations()) animation.cancel();
      Object.assign(piece.style, shift(places[number]));
      piece.classList.toggle("moved", piece === this.pieces[last?.piece]);
    });
    if (Math.abs(made - before) === 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const { piece, track } = this.moves[Math.min(made, before)];
      const direction = made > before ? "normal" : "reverse";
      this.pieces[piece].animate(track.map(shift), { duration: MILLISECONDS_A_CELL * (track.length - 1), easing: "ease-in-out", direction });
    }
    part("moves").children[before - 1]?.removeAttribute("aria-current");
    part("moves").children[made - 1]?.setAttribute("aria-current", "step");
    part("slider").value = this.made = made;
    part("caption").textContent = this.moves.length ? `${grouped(made)} of ${counted(this.moves.length, this.metric)}${last ? `: ${last.text}` : ""}` : "";
    this.onshow(this.route === this.solution ? made : null);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    part("play").textContent = "Play";
  }

  toggle() {
    if (this.timer !== null) return this.pause();
    if (this.made === this.moves.length) this.show(0);
    const tick = () => {
      this.show(this.made + 1);
      if (this.made === this.moves.length) return this.pause();
      this.timer = setTimeout(tick, MILLISECONDS_A_CELL * (this.moves[this.made - 1].track.length - 1) + 100);
    };
    part("play").textContent = "Pause";
    this.timer = setTimeout(tick, 100);
  }
}

/** Lets each button that has a `data-route` play that one. @param {Player} player @param {Route[]} routes */
function offerRoutes(player, routes) {
  for (const button of document.querySelectorAll("[data-route]")) {
    button.onclick = () => {
      player.load(routes[button.dataset.route]);
      button.setAttribute("aria-pressed", true);
      part("player").scrollIntoView({ block: "nearest" });
      part("play").focus({ preventScroll: true });
      player.toggle();
    };
  }
}
