// The picture of the state graph: zooming, and the board of the layout under the pointer.

/** @typedef {{points: number[][], from_start: number[], to_goal: number[] | null, corners: string, columns: number, solution: number[]}} Layouts */

const MOST_ZOOM = 8;
/** In pixels: a layout that is farther from the pointer is not meant. */
const REACH = 24;

/** The cell of the top left corner of one of `count` pieces, in the layout at a vertex. @param {Layouts} layouts */
function cornerAt({ corners }, count, vertex, piece) {
  const at = 2 * (vertex * count + piece);
  return parseInt(corners.slice(at, at + 2), 36);
}

/**
 * @param {Layouts} layouts @param {KitBoard} board @param {string} metric
 * @returns {(vertex: number | undefined) => void} Marks the present layout, or none.
 */
function startGraph(layouts, board, metric) {
  const { points, from_start, to_goal, columns } = layouts;
  const [view, canvas, inspector] = [part("window"), part("canvas"), part("inspector")];
  const { width, height } = canvas.firstElementChild.viewBox.baseVal;
  const { picture, pieces } = assemble(board);
  inspector.firstElementChild.append(picture);
  view.style.aspectRatio = `${width} / ${height}`;
  canvas.style.setProperty("--stroke", canvas.querySelector(".edges").getAttribute("stroke-width"));
  let zoom = 1;

  /** Puts a ring on a vertex, or hides it. */
  function mark(ring, vertex) {
    ring.hidden = vertex === undefined;
    if (!ring.hidden) Object.assign(ring.style, { left: `${(100 * points[vertex][0]) / width}%`, top: `${(100 * points[vertex][1]) / height}%` });
  }

  function nearest({ clientX, clientY }) {
    const box = canvas.getBoundingClientRect();
    const scale = width / box.width;
    const [x, y] = [(clientX - box.left) * scale, (clientY - box.top) * scale];
    let [best, least] = [undefined, (REACH * scale) ** 2];
    points.forEach((point, vertex) => {
      const gap = (point[0] - x) ** 2 + (point[1] - y) ** 2;
      if (gap < least) [best, least] = [vertex, gap];
    });
    return best;
  }

  function inspect(event) {
    const vertex = event && nearest(event);
    mark(part("pointed"), vertex);
    inspector.hidden = vertex === undefined;
    if (inspector.hidden) return;
    pieces.forEach((piece, number) => {
      const cell = cornerAt(layouts, pieces.length, vertex, number);
      Object.assign(piece.style, shift([(cell % columns) * cellSide(), Math.floor(cell / columns) * cellSide()]));
    });
    const ahead = to_goal ? `, ${grouped(to_goal[vertex])} from the goal` : "";
    inspector.lastElementChild.textContent = `${counted(from_start[vertex], metric)} from the start${ahead}`;
    // Beside the pointer, on the side that has more room.
    const frame = part("graph").getBoundingClientRect();
    const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
    inspector.style.left = `${x < frame.width / 2 ? x + REACH : x - REACH - inspector.offsetWidth}px`;
    inspector.style.top = `${Math.max(0, Math.min(y - inspector.offsetHeight / 2, frame.height - inspector.offsetHeight))}px`;
  }

  /** Keeps the middle of the window in place. */
  function magnify(factor) {
    const [x, y] = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
    zoom *= factor;
    canvas.style.setProperty("--zoom", zoom);
    canvas.style.setProperty("--thinning", Math.sqrt(zoom));
    view.classList.toggle("zoomed", zoom > 1);
    view.scrollTo(x * factor - view.clientWidth / 2, y * factor - view.clientHeight / 2);
    part("zoom-in").disabled = zoom >= MOST_ZOOM;
    part("zoom-out").disabled = zoom <= 1;
    inspect(undefined);
  }

  canvas.onpointerdown = inspect;
  canvas.onpointermove = (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) view.scrollBy(-event.movementX, -event.movementY);
    inspect(event);
  };
  // A finger leaves as soon as it lifts, and its board should stay.
  canvas.onpointerleave = (event) => event.pointerType === "touch" || inspect(undefined);
  canvas.onpointercancel = () => inspect(undefined);
  part("zoom-in").onclick = () => magnify(2);
  part("zoom-out").onclick = () => magnify(0.5);
  magnify(1);
  return (vertex) => mark(part("here"), vertex);
}
