// What is known of ordered hands. Each slot is a small table of all the cards, with a row for each first letter.

function cardsView({ cards, gone, perhaps = [], odds }) {
  const rows = Map.groupBy(data.deck, (name) => (name.length === 2 ? name[0] : ""));
  const most = odds && Math.max(...Object.values(odds).map(percentOf));
  const cell = (name) => {
    const [rank, , ink] = faces.get(name) ?? [name, "", "black"];
    if (gone.includes(name)) return el("span.gone", { title: `not ${name}` }, "✗");
    if (!cards.includes(name)) return el("span.no", { title: `not ${name}` }, rank);
    if (perhaps.includes(name)) return el(`span.${ink}.yes.perhaps`, { title: `${name}: undecided` }, `${rank}?`);
    const style = odds && `--strength: ${8 + (27 * percentOf(odds[name])) / most}%`;
    return el(`span.${ink}.yes`, { title: odds ? `${name}: ${odds[name]}` : name, style }, rank);
  };
  const sign = (names) => el(`span.sign.${faces.get(names[0])?.[2] ?? "black"}`, {}, faces.get(names[0])?.[1]);
  return el("div.cards", {}, [...rows.values()].map((names) => el("div", {}, sign(names), names.map(cell))));
}

// The likeliest cards first, and those with equal odds together.
function oddsList(odds) {
  const levels = [...Map.groupBy(Object.keys(odds), (name) => odds[name])].sort(([a], [b]) => percentOf(b) - percentOf(a));
  return levels.map(([exact, names]) => el("span.level", {}, `${exact} ${names.length > 1 ? "each " : ""}for `, names.map((name) => chip(name))));
}

function slotView(slot, known) {
  const { odds, marks = [] } = known;
  const tell = () => fill(oddsBar, `Slot ${slot}: `, oddsList(odds), marks.map(([name, exact]) => el("span.level", {}, `${name} ${exact}`)));
  return el(`figure.${odds ? "with-odds" : ""}`, { "aria-label": `slot ${slot}`, onclick: odds ? tell : null },
    el("div", {}, `slot ${slot.split(".")[1]}`, known.new && newTag()), cardsView(known),
    marks.map(([name, exact, isNew]) => el(`figcaption.${isNew ? "new" : ""}`, {}, `${name} `, oddsText(exact))),
    odds && el("div.exact", {}, oddsList(odds)));
}

function handsView(slots, named) {
  const hands = Map.groupBy(Object.keys(slots), (slot) => slot.split(".")[0]);
  return el("div.ordered", { style: `--slots: ${largestHand}` }, [...hands].map(([holder, own]) => el("div", {},
    named && el("b", {}, seatName(holder)), el("div.slots", {}, own.map((slot) => slotView(slot, slots[slot]))))));
}

// With every player on the page, these folds would fill it. They stay as they were left from turn to turn.
const unfolded = new Map();

function foldView(key, summary, openAtFirst, contents) {
  const open = unfolded.get(key) ?? openAtFirst;
  const toggle = (event) => {
    event.preventDefault();
    unfolded.set(key, !open);
    drawFitted();
  };
  return el("details", { open: open && "" }, el("summary", { id: key, onclick: toggle }, summary), open && contents());
}

function slotsView(now, player, viewer) {
  const { own, others } = now.slots.players[player];
  return [el("h3", {}, `${seatName(player)} knows of their own slots`), handsView(own, false),
    foldView(`others-${player}-${viewer}`, `What ${player} knows that the others know of their own slots`, viewer !== "", () => handsView(others, true))];
}

function commonSlotsView(now) {
  return el("section.box.common", {}, el("h3", {}, "Common knowledge"), handsView(now.slots.commonly, true));
}

const slotsKey = () => ["Slot 1 is the newest. Its table marks the cards that it may have; darker is likelier. ✗ marks what this turn ruled out. "];
