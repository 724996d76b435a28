// Replays a list of moves. A move is a piece's mark and then its path, as in "BDL".

/** @typedef {{board: string[], goal: string[] | null, goal_pieces: string[], metric: string, solution: string[], routes: string[][]}} Play */

const STEPS = { U: [0, -1], D: [0, 1], L: [-1, 0], R: [1, 0] };
const ARROWS = { U: "↑", D: "↓", L: "←", R: "→" };
const MILLISECONDS_A_CELL = 150;

/** @param {Play} puzzle */
function startPlayer(puzzle) {
  const part = (id) => document.getElementById(id);
  const { picture, pieces } = drawBoard(puzzle.board, puzzle.goal_pieces, { labels: true, goal: puzzle.goal });
  part("stage").append(picture);
  let [moves, made, timer] = [puzzle.solution, 0, null];

  const spelt = ([mark, ...path]) => `${mark}\u00a0${path.map((way) => ARROWS[way]).join("")}`;
  const shift = ([x, y]) => ({ transform: `translate(${x}px, ${y}px)` });
  const duration = (move) => MILLISECONDS_A_CELL * ([...move].length - 1);

  /** Where the piece of a move is at each point of it. @param {string} move @param {Map<string, Cell>} offsets @returns {Cell[]} */
  function track([mark, ...path], offsets) {
    const points = [offsets.get(mark)];
    for (const way of path) points.push(points.at(-1).map((value, axis) => value + STEPS[way][axis]));
    return points;
  }

  /** @param {number} count The moves to have made. */
  function show(count) {
    const before = made;
    made = Math.max(0, Math.min(moves.length, count));
    const offsets = new Map([...pieces.keys()].map((mark) => [mark, [0, 0]]));
    let changed = null;
    moves.slice(0, Math.max(made, before)).forEach((move, index) => {
      const points = track(move, offsets);
      if (index < made) offsets.set([...move][0], points.at(-1));
      if (Math.abs(made - before) === 1) changed = { move, points: made > before ? points : points.reverse() };
    });
    for (const [mark, piece] of pieces) {
      piece.getAnimations().forEach((animation) => animation.cancel());
      Object.assign(piece.style, shift(offsets.get(mark)));
    }
    if (changed && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      pieces.get([...changed.move][0]).animate(changed.points.map(shift), { duration: duration(changed.move), easing: "ease-in-out" });
    }
    part("slider").value = made;
    part("caption").textContent = moves.length ? `${made} of ${moves.length} ${puzzle.metric}${made ? `: ${spelt(moves[made - 1])}` : ""}` : "";
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    part("play").textContent = "Play";
  }

  function tick() {
    show(made + 1);
    if (made === moves.length) return pause();
    timer = setTimeout(tick, duration(moves[made - 1]) + 100);
  }

  function toggle() {
    if (timer !== null) return pause();
    if (made === moves.length) show(0);
    part("play").textContent = "Pause";
    timer = setTimeout(tick, 100);
  }

  /** @param {string[]} route @param {HTMLElement | null} exit The button that asked for it. */
  function load(route, exit) {
    pause();
    [moves, made] = [route, 0];
    part("slider").max = route.length;
    part("controls").hidden = !route.length && !exit;
    part("solution").hidden = !exit;
    part("playing").textContent = exit ? "The shortest way to an exit" : route.length ? "An optimal solution" : "The start";
    part("moves").textContent = route.map(spelt).join(", ");
    for (const button of document.querySelectorAll("[data-route]")) button.setAttribute("aria-pressed", button === exit);
    show(0);
  }

  const go = (count) => () => (pause(), show(count()));
  const actions = { first: go(() => 0), back: go(() => made - 1), play: toggle, forward: go(() => made + 1), last: go(() => moves.length) };
  for (const [id, action] of Object.entries(actions)) part(id).onclick = action;
  part("slider").oninput = go(() => Number(part("slider").value));
  part("solution").onclick = () => load(puzzle.solution, null);
  for (const exit of document.querySelectorAll("[data-route]")) {
    exit.onclick = () => {
      load(puzzle.routes[exit.dataset.route], exit);
      part("player").scrollIntoView({ block: "nearest" });
      part("play").focus({ preventScroll: true });
      toggle();
    };
  }
  document.onkeydown = (event) => {
    const action = actions[{ Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "forward", End: "last" }[event.key]];
    // Space presses a focused button, and once the player is out of sight the keys scroll again.
    const isTaken = event.key === " " && event.target instanceof HTMLButtonElement;
    if (!action || isTaken || event.altKey || event.ctrlKey || event.metaKey || part("player").getBoundingClientRect().bottom < 0) return;
    event.preventDefault();
    action();
  };
  load(puzzle.solution, null);
}
