// Finds the layout, and the sizes of text for the scene and the panel, at which the page fills the window.
// All lengths follow those sizes.

const LAYOUTS = ["halves", "thirds", "stacked"];
const [SMALLEST, PHONE] = [14, 700]; // px
const MOST_ZOOM = 1.5; // of one part against the other
const EFFORT = 16000; // elements drawn in a search

const partsOfStage = () => [...main.querySelector(".stage").children];
const heightOf = (node) => node.getBoundingClientRect().height;

function applyFit({ layout, sizes }) {
  const least = Math.min(...sizes);
  main.dataset.layout = layout;
  document.documentElement.style.fontSize = `${least}px`;
  partsOfStage().forEach((part, n) => (part.style.zoom = sizes[n] / least));
  // Rows of equal length: six grids go three and three, and not five and one.
  const grids = main.querySelector(".grids");
  const most = Math.max(1, Math.floor(grids.getBoundingClientRect().width / (grids.dataset.least * sizes[1])));
  grids.style.setProperty("--across", Math.ceil(grids.children.length / Math.ceil(grids.children.length / most)));
}

// For each part, the room that it needs per room that there is. A grid that scrolls or a hand in two rows needs more.
function excesses(layout) {
  const stage = main.querySelector(".stage");
  const room = Math.max(innerHeight - heightOf(main) + heightOf(stage), 1);
  const any = (part, selector, test) => [...part.querySelectorAll(selector)].some(test);
  return partsOfStage().map((part) => Math.max(heightOf(layout === "stacked" ? stage : part) / room, 1)
    * (any(part, ".grid", (grid) => grid.scrollWidth > grid.clientWidth) ? 1.3 : 1)
    * (any(part, ".felt:not(.by-name) .hand", (hand) => hand.lastChild?.offsetTop > hand.firstChild?.offsetTop) ? 1.1 : 1));
}

// Makes the text smaller until what is drawn fits, or as small as it may be.
function shrink(fit) {
  for (;;) {
    applyFit(fit);
    const excess = excesses(fit.layout);
    const wanted = fit.sizes.map((size, n) =>
      (excess[n] > 1 ? Math.max(SMALLEST, Math.min(size - 1, Math.ceil(size / Math.sqrt(excess[n])))) : size));
    const sizes = wanted.map((size) => Math.min(size, Math.floor(MOST_ZOOM * Math.min(...wanted))));
    if (sizes.every((size, n) => size === fit.sizes[n])) return void (fit.excess = Math.max(fit.excess, ...excess));
    fit.sizes = sizes;
  }
}

// The fullest turn, and then turns from the first to the last: all of them if the page is light, and at least five.
function* turnsToTry(fullest, last) {
  yield fullest;
  const steps = Math.min(last, Math.max(4, Math.floor(EFFORT / main.querySelectorAll(".felt *, #panel *").length)));
  yield* Array.from({ length: steps + 1 }, (_, step) => Math.round((step * last) / (steps || 1))).filter((turn) => turn !== fullest);
}

// One fit serves all the turns, so that the page keeps still. The first two that are tried choose the layout.
function bestFit(turns, draw) {
  if (innerWidth < PHONE) return { layout: "phone", sizes: [SMALLEST, SMALLEST] };
  const worth = ({ sizes: [scene, panel], excess }) => (scene + 4 * panel) / excess ** 2;
  const largest = Math.max(SMALLEST, Math.floor(Math.min(innerWidth / 56, innerHeight / 36)));
  let fits = LAYOUTS.map((layout) => ({ layout, sizes: [largest, largest], excess: 1 }));
  main.classList.add("fitting");
  let tried = 0;
  for (const turn of turns) {
    draw(turn);
    fits.forEach(shrink);
    fits.sort((a, b) => worth(b) - worth(a));
    if (++tried === 2) fits = fits.slice(0, 1);
  }
  main.classList.remove("fitting");
  return fits[0];
}
