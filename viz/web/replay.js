const last = data.turns.length - 1;
// The page of one player's view has only that viewer.
const widest = data.viewer ?? "";
const state = { turn: 0, view: widest, watched: null };
const seatName = (place) => (/^\d+$/.test(place) ? `Player ${place}` : place);

function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const turn = Number.parseInt(link.get("turn")) || 0;
  go({ turn, view: data.viewer ?? (data.players.includes(link.get("view")) ? link.get("view") : "") });
}

function go(change) {
  Object.assign(state, change);
  state.turn = Math.min(Math.max(state.turn, 0), last);
  const link = new URLSearchParams({ turn: state.turn, ...(state.view && { view: state.view }) });
  permalink.href = `#${link}`;
  if (location.href !== "about:srcdoc") history.replaceState(null, "", `#${link}`);
  render();
  if (box?.input.value) box.refresh();
}

// Each `view` holds only what its viewer may see.
function handView({ seen = [], received = [], known = [], slots = [], hidden = 0, unsure }) {
  const fresh = [...received];
  const mark = (name) => (fresh.includes(name) && fresh.splice(fresh.indexOf(name), 1) ? "received" : "");
  const cards = [...seen.map((name) => card(name, mark(name))), ...Array.from({ length: hidden }, () => card(null)),
    ...[...known, ...slots].map((name) => card(name, "known"))];
  if (!cards.length) return el("div.hand", {}, el("span.out", {}, unsure ? "no card is certain" : "no cards"));
  return [el("div.hand", {}, cards), unsure && el("span.out", {}, "and perhaps more")];
}

function headingView(view, place, name = seatName(place)) {
  return el("h3", {}, name, view.toMove?.length === 1 && view.toMove[0] === place && el("span.badge.move", {}, "to move"),
    view.badges.filter(([owner]) => owner === place).map(([, words]) => el("span.badge", {}, words)),
    view.tasks.filter(([, owner]) => owner === place).map(taskView));
}

function taskView([name, , token, done]) {
  return el("span.badge", {}, done ? "done ✓" : "task", chip(name), token);
}

function centreView(view) {
  return el("section.centre", { "aria-label": "the table" },
    el("div.plays", {}, view.centre.map(([label, cards]) =>
      el("figure", {}, el("div.hand", {}, cards.map((name) => card(name))), el("figcaption", {}, label)))),
    el("div", {}, view.tasks.filter(([, owner]) => !owner).map(taskView)),
    view.pile?.length > 0 && el("div.pile", {}, view.pile.map((name) => chip(name))));
}

function tableView(view) {
  if (view.facts) {
    const marked = (player) => view.badges.some(([owner]) => owner === player) || view.tasks.some(([, owner]) => owner === player);
    return el("div.felt.facts", {}, data.players.filter(marked).map((player) => headingView(view, player)), centreView(view),
      el("h3", {}, state.view ? `${state.view} knows` : "True now"),
      el("div.pile", {}, view.facts.length ? view.facts.map((fact) => chip(fact)) : "nothing"));
  }
  const seatView = (seat, number) => el(`section.seat.seat${number + 1}`, { "aria-label": seat.name ?? seatName(seat.place) },
    headingView(view, seat.place, seat.name), handView(seat));
  return el(`div.felt.${view.seats.length > 7 ? "crowded" : `of${view.seats.length}`}`, {}, view.seats.map(seatView), centreView(view));
}

function percentOf(exact) {
  const [part, whole = 1] = exact.split("/").map(Number);
  return (100 * part) / whole;
}

function cellView([status, exact, since, news]) {
  const percent = Math.round(percentOf(exact));
  const text = { known: "✓", "ruled out": "✗" }[status] ?? (percent < 1 ? "<1%" : percent > 99 ? ">99%" : `${percent}%`);
  const words = status === "possible" ? `possible, with probability ${exact}` : `${status} since turn ${since}`;
  return el(`td.${status.replace(" ", "-")}`, { title: words, style: `--share: ${percent}%` }, text,
    news && el(`small.${news}`, {}, { new: "new", up: "▲", down: "▼" }[news]));
}

// All words of T and F as long as the current one, by how many F they have.
function statesView(current) {
  const all = [...current].reduce((states) => states.flatMap((each) => [`${each}T`, `${each}F`]), [""]);
  const level = (each) => each.split("F").length - 1;
  const spot = (each) => {
    const column = all.filter((other) => level(other) === level(each));
    return [24 + (level(each) * 232) / current.length, 62 + (column.indexOf(each) - (column.length - 1) / 2) * 20];
  };
  const follows = (a, b) => level(b) === level(a) + 1 && [...a].every((letter, n) => letter === "T" || b[n] === "F");
  return el("svg.states", { viewBox: "0 0 280 124", role: "img", "aria-label": `belief state ${current}` },
    all.map((a) => all.filter((b) => follows(a, b)).map((b) =>
      el("line", { x1: spot(a)[0] + 18, y1: spot(a)[1], x2: spot(b)[0] - 18, y2: spot(b)[1] }))),
    all.map((each) => el(each === current ? "g.here" : "g", { transform: `translate(${spot(each)})` },
      el("rect", { x: -19, y: -8, width: 38, height: 16, rx: 4 }), el("text", { y: 4 }, each))));
}

function gridView(now, [player, note, belief]) {
  if (now.slots) return slotsView(now.slots.players[player], player);
  const { columns, rows } = now.grids[player];
  const ownHand = now.views[player].seats?.some((seat) => seat.place === player && seat.seen);
  return el("section.grid", {}, el("h3", {}, `${seatName(player)} knows`),
    rows.length ? el("table", {},
      el("tr", {}, el("td", {}), columns.map((words) => el("th", { scope: "col" }, words))),
      rows.map(([names, cells]) => el("tr", {}, el("th", { scope: "row" }, names.map((name) => chip(name))), cells.map(cellView))))
      : el("p.quiet", {}, `Nothing beyond ${ownHand ? "their own hand and " : ""}what is common knowledge.`),
    note && el("p.quiet", {}, note), belief && statesView(belief));
}

function commonView(now) {
  const claim = ([words, names]) => el("span.claim", {}, words, names.map((name) => chip(name)));
  const { facts, pile, centre } = now.views[widest];
  let otherwise = facts ? "no single fact" : "no single card's place";
  if (!facts && pile.length + centre.length > 0) otherwise = now.ownSight ? "no card in a hand" : "only the cards on the table";
  return el("section.common", {},
    el("p", {}, el("b", {}, "Common knowledge"), now.common.length ? now.common.map(claim) : el("span.quiet", {}, otherwise)),
    !state.view && now.undecided.length > 0 && el("p", {}, el("b", {}, "Known to all, undecided if common"), now.undecided.map(claim)),
    now.notes.map((note) => el("p.quiet", {}, `Note: ${note}.`)));
}

function watchView(answers, number) {
  const button = (answer, turn) => el(`button.${verdictOf(answer)}`, {
    "aria-label": `turn ${turn}: ${wordsOf(answer)}`, title: `turn ${turn}: ${wordsOf(answer)}`,
    onclick: () => go({ turn, watched: number }),
  }, { true: "✓", false: "✗", open: "·", refused: "?" }[verdictOf(answer)]);
  return el("div.watch", {}, el("code", {}, answers[0].formula), el("div.timeline", {}, answers.map(button)));
}

const GRID_KEY = "✓ known, ✗ ruled out, or the rounded probability; hover for the exact one. ▲ ▼ and “new” mark what changed on this turn. ";
const SLOTS_KEY = "Slot 1, the newest, is on the left. Each small table marks the cards that a slot may have; darker is likelier, and hovering gives the exact odds. ";
const CARDS_KEY = "A raised card has just been received. A card with a dashed edge is known, but not in sight. ";

function render() {
  const now = data.turns[state.turn];
  const view = now.views[state.view];
  main.dataset.view = data.viewer ? "" : state.view;
  slider.value = state.turn;
  eyes.value = state.view;
  back.setAttribute("aria-disabled", state.turn === 0);
  next.setAttribute("aria-disabled", state.turn === last);
  permalink.textContent = `Turn ${state.turn} of ${last}`;
  fill(words, view.words, view.result && el("span.badge", {}, view.result));
  fill(table, tableView(view));
  // The claims leave out the cards on the table, which a game's own `sees` may hide.
  const grids = view.notes.map((each) => gridView(now, each));
  if (now.slots) fill(panel, el("div.grids.wide", {}, grids, commonSlotsView(now.slots)));
  else fill(panel, !(state.view && now.ownSight) && commonView(now), el(view.seats && !faces.size ? "div.grids.wide" : "div.grids", {}, grids));
  fill(key, now.slots ? SLOTS_KEY : GRID_KEY, view.facts ? "A fact that is not listed is ruled out. " : CARDS_KEY,
    !now.slots && data.copies && "A cell is about holding at least one card of that rank. ", data.viewer && watches.length > 0 && "In a timeline, · is open. ", "The arrow keys, Home and End step through the game.");
  for (const line of watches) {
    line.querySelectorAll("button").forEach((button, turn) => button.setAttribute("aria-current", turn === state.turn));
  }
  fill(why, state.watched === null ? el("p.quiet", {}, "Choose a turn above to see the reason.") : answerView(data.watch[state.watched][state.turn]));
}

const back = el("button", { onclick: () => go({ turn: state.turn - 1 }) }, "← Back");
const next = el("button", { onclick: () => go({ turn: state.turn + 1 }) }, "Next →");
const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "turn", oninput: () => go({ turn: +slider.value }) });
const permalink = el("a", { title: "a link to this turn", onclick: (event) => event.preventDefault() });
const eyes = el("select", { onchange: () => go({ view: eyes.value }) }, el("option", { value: "" }, "everything"),
  data.players.map((player) => el("option", { value: player }, `as ${seatName(player)}`)));
const words = el("p.words", { "aria-live": "polite" });
const key = el("p.quiet", {});
const [table, panel, why] = ["table", "panel", "why"].map((id) => el("div", { id }));
const aside = () => !data.viewer && el("p.quiet.aside", {}, "Formulas are answered about the real game, so this player may not know the verdicts.");
const watches = data.watch.map(watchView);
const box = data.live ? formulaBox(`K_${data.players[0]} ...`, () => ({ turn: state.turn })) : null;

fill(main,
  el("header", {}, el("h1", {}, document.title), el("nav", {}, back, next, slider, permalink),
    data.viewer ? el("span", {}, `As ${seatName(data.viewer)} saw it`) : el("label", {}, "See ", eyes)),
  words, table,
  box && el("section.box", {}, box.label, aside(), box.output),
  watches.length > 0 && el("section.box", {}, watches, aside(), why),
  panel, key);

document.onkeydown = (event) => {
  const turn = { ArrowLeft: state.turn - 1, ArrowRight: state.turn + 1, Home: 0, End: last }[event.key];
  if (turn === undefined || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  go({ turn });
};
window.onhashchange = readLink;
readLink();
