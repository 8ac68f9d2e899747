// Each player's grid of card by holder, and what is common knowledge.

function columnName(place, stockName) {
  if (place.includes(".")) return `in ${place}`;
  return { "": "", stock: stockName, table: "on the table" }[place] ?? `with ${place}`;
}

function cellView([exact, since, news, copies], about) {
  const status = since === null ? "possible" : exact === "1" ? "known" : "ruled out";
  const certain = `${copies > 1 ? `at least ${copies} copies ` : ""}${status}`;
  const words = since === null ? `probability ${exact}` : copies > 1 ? certain : `${certain} since turn ${since}`;
  const attributes = { title: words, style: `--share: ${percentOf(exact)}%`, onclick: () => fill(oddsBar, about(), `: ${words}`) };
  return el(`td.${status.replace(" ", "-")}`, attributes,
    { known: copies > 1 ? `✓×${copies}` : "✓", "ruled out": "✗" }[status] ?? oddsText(exact),
    news === "new" ? newTag() : news && el(`small.${news}`, {}, news === "up" ? "▲" : "▼"));
}

// All words of T and F as long as the current one, by how many F they have.
function statesView(current) {
  const all = [...current].reduce((states) => states.flatMap((each) => [`${each}T`, `${each}F`]), [""]);
  const level = (each) => each.split("F").length - 1;
  const spot = (each) => {
    const column = all.filter((other) => level(other) === level(each));
    return [24 + (level(each) * 232) / current.length, 55 + (column.indexOf(each) - (column.length - 1) / 2) * 18];
  };
  const follows = (a, b) => level(b) === level(a) + 1 && [...a].every((letter, n) => letter === "T" || b[n] === "F");
  return el("svg.states", { viewBox: "0 0 280 110", role: "img", "aria-label": `belief state ${current}` },
    all.map((a) => all.filter((b) => follows(a, b)).map((b) =>
      el("line", { x1: spot(a)[0] + 18, y1: spot(a)[1], x2: spot(b)[0] - 18, y2: spot(b)[1] }))),
    all.map((each) => el(each === current ? "g.here" : "g", { transform: `translate(${spot(each)})` },
      el("rect", { x: -19, y: -8, width: 38, height: 16, rx: 4 }), el("text", { y: 4 }, each))));
}

function gridView(now, player) {
  const { places, rows } = now.grids[player];
  const { seats, stockName } = now.views[player];
  const columns = places.map((place) => columnName(place, stockName));
  const rowView = ([names, cells]) => {
    const about = (column) => () => [`For ${seatName(player)}, `, names.length > 1 && "each of ", names.map((name) => chip(name)), column && ` (${column})`];
    return el("tr", {}, el("th", { scope: "row" }, names.map((name) => chip(name))), cells.map((cell, n) => cellView(cell, about(columns[n]))));
  };
  const ownHand = seats?.some((seat) => seat.place === player && seat.seen);
  return [el("h3", {}, `${seatName(player)} knows`),
    rows.length ? el("table", { style: `--column: ${Math.min(25, 60 / places.length)}%` },
      seats && el("tr", {}, el("td", {}), columns.map((words) => el("th", { scope: "col" }, words))), rows.map(rowView))
      : el("p.quiet", {}, `Nothing beyond ${ownHand ? "their own hand and " : ""}what is common knowledge.`)];
}

function commonView(now, viewer) {
  const { facts, stockName } = now.views[data.viewer ?? ""];
  const claimView = ([place, holds, names, isNew]) => {
    const holder = { stock: `the ${stockName}`, table: "the table" }[place] ?? (place.includes(".") ? `slot ${place}` : place);
    const words = place ? `${holder} holds${holds ? "" : " none of"}` : `${holds}:`;
    return el(`span.claim.${isNew ? "new" : ""}`, {}, isNew && [newTag(), " "], `${words} `, names.map((name) => chip(name)));
  };
  let otherwise = facts ? "no single fact" : "no single card's place";
  if (!facts && now.onTable) otherwise = "only the cards on the table";
  return el("section.box.common", {},
    el("p", {}, el("b", {}, "Common knowledge"), now.common.length ? now.common.map(claimView) : el("span.quiet", {}, otherwise)),
    !viewer && now.undecided.length > 0 && el("p", {}, el("b", {}, "Known to all, undecided if common"), now.undecided.map(claimView)),
    now.notes.map((note) => el("p.quiet", {}, `Note: ${note}.`)));
}

function gridsKey(view) {
  return ["✓ known; ✗ ruled out; otherwise the probability, for each in its row. ", newTag(), " and ▲ ▼ mark what this turn changed. ",
    view.facts && "A fact that is not listed is ruled out, and a yellow one is new. ", data.copies && "A cell is about holding at least one such card. "];
}
