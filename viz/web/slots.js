// What is known of ordered hands. Each slot is a small table of all the cards, with a row for each first letter.

function cardsView(cards, cellOf) {
  const rows = Map.groupBy(data.deck, (name) => (name.length === 2 ? name[0] : ""));
  const cell = (name) => {
    const [rank, , ink] = faces.get(name) ?? [name, "", "black"];
    const [kind, title, style] = cards.includes(name) ? cellOf(name) : ["no", `not ${name}`];
    return el(`span.${ink}.${kind}`, { title, style }, rank);
  };
  const sign = (names) => el(`span.sign.${faces.get(names[0])?.[2] ?? "black"}`, {}, faces.get(names[0])?.[1]);
  return el("div.cards", {}, [...rows.values()].map((names) => el("div", {}, sign(names), names.map(cell))));
}

function handsView(slots, slotView) {
  const hands = Map.groupBy(Object.keys(slots), (slot) => slot.split(".")[0]);
  return [...hands].map(([holder, own]) => el("div.slots", {}, el("b", {}, holder), own.map((slot) =>
    el("figure", { "aria-label": `slot ${slot}` }, slotView(slots[slot], slot)))));
}

const setView = (cards) => cardsView(cards, (name) => ["yes", name]);

function oddsView({ odds, marks }) {
  const most = Math.max(...Object.values(odds).map(percentOf));
  const cell = (name) => ["yes", `${name}: ${odds[name]}`, `--strength: ${8 + (27 * percentOf(odds[name])) / most}%`];
  return [cardsView(Object.keys(odds), cell),
    marks.map(([name, exact]) => el("figcaption", { title: exact }, `${name} ${Math.round(percentOf(exact))}%`))];
}

function slotsView({ own, others }, player) {
  return el("section.grid.ordered", {}, el("h3", {}, `${seatName(player)} knows of their own slots`), handsView(own, oddsView),
    el("h3", {}, "and knows that the others know of theirs"), handsView(others, setView));
}

function commonSlotsView({ commonly, perhaps }) {
  const slotView = (cards, slot) => cardsView([...cards, ...(perhaps[slot] ?? [])], (name) =>
    (cards.includes(name) ? ["yes", name] : ["yes.perhaps", `${name}: undecided`]));
  return el("section.grid.ordered", {}, el("h3", {}, "Common knowledge"), handsView(commonly, slotView));
}
