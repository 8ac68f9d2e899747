// The replay page: its controls, its address, and what it shows at a turn.

const last = data.turns.length - 1;
// The page of one player's view has only that viewer. The full view's is "".
const state = { turn: 0, view: data.viewer ?? "", watched: 0 };

function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const watched = Number.parseInt(link.get("watch")) - 1;
  if (box) box.input.value = link.get("formula") ?? box.input.value;
  go({
    turn: Number.parseInt(link.get("turn")) || 0,
    view: data.viewer ?? (data.players.includes(link.get("view")) ? link.get("view") : ""),
    watched: watched in data.watch ? watched : 0,
  });
  if (box?.input.value) box.refresh();
}

function writeLink() {
  const link = new URLSearchParams({ turn: state.turn });
  if (state.view) link.set("view", state.view);
  if (state.watched) link.set("watch", state.watched + 1);
  if (box?.input.value) link.set("formula", box.input.value);
  permalink.href = `#${link}`;
  if (location.href !== "about:srcdoc") history.replaceState(null, "", `#${link}`);
}

function go(change) {
  Object.assign(state, change);
  state.turn = Math.min(Math.max(state.turn, 0), last);
  redraw();
  writeLink();
}

// As `go`, and asks the typed formula again if its answer may differ or give something away.
function move(change) {
  const { turn, view } = state;
  go(change);
  if (box?.input.value && (turn !== state.turn || view !== state.view)) box.refresh();
}

function panelView(now, view) {
  const playerView = ([player, note, belief]) => el("section.box.grid", {},
    now.slots ? slotsView(now, player, state.view) : gridView(now, player),
    note && el("p.quiet", {}, spelled(note)), belief && statesView(belief));
  const grids = el("div.grids", { "data-least": gridWidth }, view.notes.map(playerView));
  if (now.slots) return [grids, commonSlotsView(now)];
  // The claims leave out the cards on the table, which a game's own `sees` may hide.
  return [!(state.view && data.ownSight) && commonView(now, state.view), grids];
}

function draw(turn) {
  const now = data.turns[turn];
  const [view, before] = [now, data.turns[Math.max(turn - 1, 0)]].map((each) => each.views[state.view]);
  fill(words, spelled(view.words), view.result && el("span.badge", {}, el("span", {}, spelled(view.result))));
  fill(table, tableView(view, before, state.view));
  fill(panel, panelView(now, view));
  fill(legend, now.slots ? slotsKey() : gridsKey(view),
    cardsComeIn && "A raised card has just come in. ", view.seats && state.view && "A dashed card is known but not seen, and yellow if that is new. ",
    data.viewer && timeline && "In the timeline, · is open. ");
}

function drawFitted() {
  const focused = document.activeElement.id;
  if (!fits.has(state.view)) fits.set(state.view, bestFit(turnsToTry(fullestTurn, last), draw));
  draw(state.turn);
  applyFit(fits.get(state.view));
  timeline?.show(state.turn, state.watched);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

function redraw() {
  main.dataset.view = data.viewer ? "" : state.view;
  slider.value = state.turn;
  eyes.forEach((button) => button.setAttribute("aria-pressed", button.value === state.view));
  back.setAttribute("aria-disabled", state.turn === 0);
  next.setAttribute("aria-disabled", state.turn === last);
  permalink.textContent = `Turn ${state.turn} of ${last}`;
  fill(oddsBar);
  fill(why, timeline && answerView(data.watch[state.watched][state.turn]));
  drawFitted();
}

const allGrids = (now) => Object.values(now.grids ?? {});
const rowCount = (turn) => allGrids(data.turns[turn]).reduce((sum, grid) => sum + grid.rows.length, 0);
const fullestTurn = [...data.turns.keys()].reduce((best, turn) => (rowCount(turn) > rowCount(best) ? turn : best));
const mostColumns = data.turns.flatMap(allGrids).reduce((most, grid) => Math.max(most, grid.places.length), 0);
const gridWidth = mostColumns && data.deck ? 3.2 * mostColumns + Math.max(6.5, 0.6 * longestWord + 2) : Math.max(20, 4.2 * largestHand + 2); // rem
const cardsComeIn = allSeats.some((seat) => seat.received?.length);
const fits = new Map(); // by view

const back = el("button", { "aria-label": "Back", onclick: () => move({ turn: state.turn - 1 }) }, "←", el("span", {}, " Back"));
const next = el("button", { "aria-label": "Next", onclick: () => move({ turn: state.turn + 1 }) }, el("span", {}, "Next "), "→");
const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "turn", oninput: () => move({ turn: +slider.value }) });
const permalink = el("a", { title: "a link to this turn", onclick: (event) => event.preventDefault() });
// Buttons, since a menu would take the arrow keys and show another player's hand.
const eyes = ["", ...data.players].map((view) => el("button", {
  value: view, "aria-label": view ? `see as ${seatName(view)}` : "see all", onclick: () => move({ view }),
}, view || "all"));
const words = el("p.words", { "aria-live": "polite" });
const legend = el("span", {});
const [table, panel, why] = ["table", "panel", "why"].map((id) => el("div", { id }));
const aside = () => [data.model && el("p.quiet", {}, `Formulas are about ${data.model}.`),
  !data.viewer && el("p.quiet.aside", {}, "Formulas are answered about the real game, so this player may not know the verdicts.")];
const timeline = data.watch.length ? timelineOf(data.watch, move) : null;
const box = data.live ? formulaBox(`K_${data.players[0]} ...`, () => ({ turn: state.turn })) : null;
box?.input.addEventListener("input", writeLink);

fill(main,
  el("header", {}, el("h1", {}, document.title), el("nav", {}, back, next, slider, permalink),
    data.viewer ? el("span", {}, `As ${seatName(data.viewer)} saw it`) : el("div.eyes", { role: "group", "aria-label": "See" }, "See", eyes),
    words),
  el("div.stage", {},
    el("div.scene", {}, table,
      box && el("section.box", {}, box.label, aside(), box.output),
      timeline && el("section.box", {}, timeline.node, aside(), why)),
    panel),
  el("p.quiet.key", {}, legend, "Click or tap odds for the fraction. ", exactSwitch), oddsBar);

// A presenter's remote sends PageUp and PageDown, so those step even while a formula is being typed.
document.onkeydown = (event) => {
  const paging = { PageUp: state.turn - 1, PageDown: state.turn + 1 };
  const others = event.target === box?.input ? {} : { ArrowLeft: state.turn - 1, ArrowRight: state.turn + 1, Home: 0, End: last };
  const turn = paging[event.key] ?? others[event.key];
  if (turn === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move({ turn });
};
let resizing;
window.onresize = () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => {
    fits.clear();
    drawFitted();
  }, 100);
};
window.onhashchange = readLink;
readLink();
