const last = data.turns.length - 1;
const state = { turn: 0, view: "", watched: null };
const seatName = (place) => (/^\d+$/.test(place) ? `Player ${place}` : place);

function readLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const turn = Number.parseInt(link.get("turn")) || 0;
  go({ turn, view: data.players.includes(link.get("view")) ? link.get("view") : "" });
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

// Through a player's eyes, another hand shows only the cards that they know to be there.
function handView(now, place) {
  const fresh = now.received.filter(([where]) => where === place).map(([, name]) => name);
  const mark = (name) => (fresh.includes(name) && fresh.splice(fresh.indexOf(name), 1) ? "received" : "");
  if (!state.view || state.view === place) return now.hands[place].map((name) => card(name, mark(name)));
  const known = now.grids[state.view].known.filter(([, where]) => where === place).map(([name]) => card(name, "known"));
  return [...now.hands[place].slice(known.length).map(() => card(null)), ...known];
}

function seatView(now, place, number) {
  const open = !state.view || state.view === place;
  const tasks = (now.tasks ?? []).filter(([, owner]) => owner === place);
  const cards = handView(now, place);
  return el(`section.seat.seat${number}`, { "aria-label": seatName(place) },
    el("h3", {}, seatName(place), now.toMove.length === 1 && now.toMove[0] === place && el("span.badge.move", {}, "to move"),
      (now.badges?.[place] ?? []).map((words) => el("span.badge", {}, words)),
      open && now.targets?.[place] && el("span.badge", {}, `collects ${now.targets[place]}`), tasks.map(taskView)),
    el("div.hand", {}, cards.length ? cards : el("span.out", {}, "no cards")));
}

function taskView([name, , token, done]) {
  return el("span.badge", {}, done ? "done ✓" : "task", chip(name), token);
}

function centreView(now) {
  const fresh = now.received.filter(([where]) => where === "table").map(([, name]) => name);
  const current = now.centre ?? (fresh.length ? [["just discarded", fresh]] : []);
  const older = now.table.slice(0, now.table.length - current.flatMap(([, cards]) => cards).length);
  return el("section.centre", { "aria-label": "the table" },
    el("div.plays", {}, current.map(([label, cards]) =>
      el("figure", {}, el("div.hand", {}, cards.map((name) => card(name))), el("figcaption", {}, label)))),
    el("div", {}, (now.tasks ?? []).filter(([, owner]) => !owner).map(taskView)),
    older.length > 0 && el("div.pile", {}, older.map((name) => chip(name))));
}

function tableView(now) {
  if (now.facts) {
    const facts = state.view ? now.grids[state.view].known.map(([fact]) => fact) : now.facts;
    return el("div.felt.facts", {}, el("h3", {}, state.view ? `${state.view} knows` : "True now"),
      el("div.pile", {}, facts.length ? facts.map((fact) => chip(fact)) : "nothing"));
  }
  const places = Object.keys(now.hands);
  return el(`div.felt.of${places.length}`, {}, places.map((place, number) => seatView(now, place, number + 1)), centreView(now));
}

function cellView([status, exact, since, news]) {
  const [part, whole = 1] = exact.split("/").map(Number);
  const percent = Math.round((100 * part) / whole);
  const text = { known: "✓", "ruled out": "✗" }[status] ?? (percent < 1 ? "<1%" : percent > 99 ? ">99%" : `${percent}%`);
  const words = status === "possible" ? `possible, with probability ${exact}` : `${status} since turn ${since}`;
  return el(`td.${status.replace(" ", "-")}`, { title: words, style: `--share: ${percent}%` }, text,
    news && el(`small.${news}`, {}, { new: "new", up: "▲", down: "▼" }[news]));
}

// The sixteen states of Ezelen, by how many ranks they rule out.
function statesView(ranks, current) {
  const all = ranks.reduce((states) => states.flatMap((each) => [`${each}T`, `${each}F`]), [""]);
  const level = (each) => each.split("F").length - 1;
  const spot = (each) => {
    const column = all.filter((other) => level(other) === level(each));
    return [24 + (level(each) * 232) / ranks.length, 62 + (column.indexOf(each) - (column.length - 1) / 2) * 20];
  };
  const follows = (a, b) => level(b) === level(a) + 1 && [...a].every((letter, n) => letter === "T" || b[n] === "F");
  return el("svg.states", { viewBox: "0 0 280 124", role: "img", "aria-label": `belief state ${current}` },
    all.map((a) => all.filter((b) => follows(a, b)).map((b) =>
      el("line", { x1: spot(a)[0] + 18, y1: spot(a)[1], x2: spot(b)[0] - 18, y2: spot(b)[1] }))),
    all.map((each) => el(each === current ? "g.here" : "g", { transform: `translate(${spot(each)})` },
      el("rect", { x: -19, y: -8, width: 38, height: 16, rx: 4 }), el("text", { y: 4 }, each))));
}

function gridView(now, player) {
  const { places, rows } = now.grids[player];
  return el("section.grid", {}, el("h3", {}, `${seatName(player)} knows`),
    rows.length ? el("table", {},
      el("tr", {}, el("td", {}), places.map((place) => el("th", { scope: "col" }, place && `with ${place}`))),
      rows.map(([names, cells]) => el("tr", {}, el("th", { scope: "row" }, names.map((name) => chip(name))), cells.map(cellView))))
      : el("p.quiet", {}, `Nothing beyond ${now.facts ? "" : "their own hand and "}what is common knowledge.`),
    now.states && [el("p.quiet", {}, `Collects ${now.targets[player]}. In the state, F marks which of ${now.ranks.join(" ")} they think nobody else wants.`),
      statesView(now.ranks, now.states[player])]);
}

function commonView(now) {
  const claim = ([words, names]) => el("span.claim", {}, words, names.map((name) => chip(name)));
  const otherwise = now.table?.length ? "only the cards on the table" : now.facts ? "no single fact" : "no single card's place";
  return el("section.common", {},
    el("p", {}, el("b", {}, "Common knowledge"), now.common.length ? now.common.map(claim) : el("span.quiet", {}, otherwise)),
    !state.view && now.undecided.length > 0 && el("p", {}, el("b", {}, "Known to all, undecided if common"), now.undecided.map(claim)));
}

function watchView(answers, number) {
  const button = (answer, turn) => el(`button.${verdictOf(answer)}`, {
    "aria-label": `turn ${turn}: ${verdictOf(answer)}`, title: `turn ${turn}: ${verdictOf(answer)}`,
    onclick: () => go({ turn, watched: number }),
  }, { true: "✓", false: "✗", refused: "?" }[verdictOf(answer)]);
  return el("div.watch", {}, el("code", {}, answers[0].formula), el("div.timeline", {}, answers.map(button)));
}

function render() {
  const now = data.turns[state.turn];
  main.dataset.view = state.view;
  slider.value = state.turn;
  eyes.value = state.view;
  back.setAttribute("aria-disabled", state.turn === 0);
  next.setAttribute("aria-disabled", state.turn === last);
  permalink.textContent = `Turn ${state.turn} of ${last}`;
  fill(words, now.words[state.view], !(state.view && now.facts) && now.result && el("span.badge", {}, now.result));
  fill(table, tableView(now));
  fill(panel, commonView(now), el("div.grids", {}, (state.view ? [state.view] : data.players).map((player) => gridView(now, player))));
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
const [table, panel, why] = ["table", "panel", "why"].map((id) => el("div", { id }));
const aside = () => el("p.quiet.aside", {}, "Formulas are answered about the real game, so this player may not know the verdicts.");
const watches = data.watch.map(watchView);
const box = data.live ? formulaBox(`K_${data.players[0]} ...`, () => ({ turn: state.turn })) : null;

fill(main,
  el("header", {}, el("h1", {}, document.title), el("nav", {}, back, next, slider, permalink), el("label", {}, "See ", eyes)),
  words, table,
  box && el("section.box", {}, box.label, aside(), box.output),
  watches.length > 0 && el("section.box", {}, watches, aside(), why),
  panel,
  el("p.quiet", {}, "✓ known, ✗ ruled out, or the rounded probability; hover for the exact one. ▲ ▼ and “new” mark what changed on this turn. ",
    data.turns[0].facts ? "A fact that is not listed is ruled out. "
      : "A raised card has just been received. A card with a dashed edge is known without being seen. ",
    data.copies && "A cell is about holding at least one card of that rank. ", "The arrow keys, Home and End step through the game."));

document.onkeydown = (event) => {
  const turn = { ArrowLeft: state.turn - 1, ArrowRight: state.turn + 1, Home: 0, End: last }[event.key];
  if (turn === undefined || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  go({ turn });
};
window.onhashchange = readLink;
readLink();
