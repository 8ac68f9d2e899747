// The table at one turn. Each `view` holds only what its viewer may see, and `before` is theirs of the turn before.

const seatName = (place) => (/^\d+$/.test(place) ? `Player ${place}` : place);
const MANY_CARDS = 10;

// Crosses a name off the list, if it is there. So copies of a card count one by one.
const crossOff = (names, name) => names.includes(name) && names.splice(names.indexOf(name), 1).length > 0;

function handView(cards, ordered = false) {
  return el("div.hand", { style: `--count: ${cards.length}` },
    cards.map((each, place) => el("span", {}, each, ordered && el("small", {}, place + 1))));
}

function cardsAt({ place, seen = [], received = [], known = [], slots = [], hidden = 0 }, before) {
  const earlier = before.seats.find((seat) => seat.place === place) ?? {};
  const [fresh, old] = [[...received], [earlier.seen, earlier.known, earlier.slots].flat()];
  const knownCard = (name) => card(name, "known", name && !crossOff(old, name) && "new");
  return [...seen.map((name) => card(name, crossOff(fresh, name) && "received")),
    ...Array.from({ length: hidden }, () => card(null)), ...[...known, ...slots].map(knownCard)];
}

function heldView(seat, before) {
  const cards = cardsAt(seat, before);
  if (!cards.length) return el("p.empty", {}, seat.unsure ? "no card is certain" : "no cards");
  return [handView(cards, seat.ordered), seat.unsure && el("i", {}, "and perhaps more")];
}

function taskView([name, , token, done]) {
  return el("span.badge", {}, done ? "done ✓" : "task", chip(name), token);
}

function seatView(view, player, number, before) {
  const outcome = view.outcomes[player];
  const seat = view.seats?.find(({ place }) => place === player);
  return el(`section.seat.seat${number + 1}.${outcome ?? ""}`, { "aria-label": seatName(player), style: `--seat: s${number + 1}` },
    el("h3", {}, seatName(player),
      outcome && el(`span.badge.${outcome}`, {}, outcome === "wins" ? "★ wins" : outcome),
      view.toMove.length === 1 && view.toMove[0] === player && el("span.badge.move", {}, "to move"),
      view.badges.filter(([owner]) => owner === player).map(([, words]) => el("span.badge", {}, el("span", {}, spelled(words)))),
      view.tasks.filter(([, owner]) => owner === player).map(taskView)),
    seat && heldView(seat, before));
}

const pileView = (kind, caption, chips) => el(`figure.${kind}`, {}, el("div", {}, chips), el("figcaption", {}, caption));

// A large stock would crowd out the hands.
function stockView(stock, name, before) {
  const { seen = [], known = [], hidden = 0 } = stock;
  const size = seen.length + known.length + hidden;
  if (size <= MANY_CARDS / 2) return el("figure.stock", {}, heldView(stock, before), el("figcaption", {}, name));
  const chips = [...seen.map((each) => chip(each)), ...known.map((each) => chip(each, "known"))];
  return pileView("pile.stock", stock.unsure ? `${name}, and perhaps more` : `${name}: ${size} cards`,
    [hidden > 0 && handView([card(null)]), chips]);
}

function centreView(view, before) {
  const stock = view.seats?.find(({ place }) => place === "stock");
  const tasks = view.tasks.filter(([, owner]) => !owner);
  return el("section.centre", { "aria-label": "the table" },
    view.centre.map(([caption, cards]) => el("figure.play", {},
      cards.length > 0 && handView(cards.map((name) => card(name))), el("figcaption", {}, spelled(caption)))),
    stock && stockView(stock, view.stockName, before),
    tasks.length > 0 && el("div", {}, tasks.map(taskView)),
    view.pile?.length > 0 && pileView("pile", view.pileName, view.pile.map((name) => chip(name))));
}

function factsView(view, before, viewer) {
  return el("section.facts", {}, el("h3", {}, viewer ? `${seatName(viewer)} knows` : "True now"),
    view.facts.length ? view.facts.map((fact) => chip(fact, !before.facts.includes(fact) && "new")) : "nothing");
}

// The seats go round the table in the order of play. Each arrangement is the rows of a grid, with c for the centre.
const WIDE_SEATS = [["c", "1"], ["1 c 2"], ["1 c 2", "3 3 3"], ["1 c 2", "4 c 3"], ["1 2 3", "5 c 4"], ["1 2 3 4", "6 c c 5"]];
const TALL_SEATS = [["c", "1"], ["1", "c", "2"], ["1 2", "c c", "3 3"], ["1 2", "c c", "4 3"], ["1 1", "5 2", "c c", "4 3"], ["1 2", "6 3", "c c", "5 4"]];
const handSize = ({ place, seen = [], known = [], slots = [], hidden = 0 }) => (place === "stock" ? 0 : seen.length + known.length + slots.length + hidden);
const allSeats = data.turns.flatMap((now) => now.views[data.viewer ?? ""].seats ?? []);
const largestHand = allSeats.reduce((most, seat) => Math.max(most, handSize(seat)), 1);
const longestWord = faces.size ? 0 : Math.min(16, Math.max(0, ...(data.deck ?? []).flatMap((name) => name.split(" ")).map((word) => word.length)));

function feltStyle() {
  const column = data.players.map((_, number) => `${number + 1}`).toSpliced(Math.ceil(data.players.length / 2), 0, "c");
  const areas = (rows = column) => rows.map((row) => `"${row.replace(/\d+/g, "s$&")}"`).join(" ");
  const [wide, tall] = [WIDE_SEATS, TALL_SEATS].map((arrangements) => arrangements[data.players.length - 1]);
  return `--wide: ${areas(wide)}; --tall: ${areas(largestHand > MANY_CARDS ? column : tall)}; --most: ${largestHand}; --letters: ${longestWord}`;
}

function tableView(view, before, viewer) {
  const seats = data.players.map((player, number) => seatView(view, player, number, before));
  if (view.facts) return el("div.felt.no-cards", {}, seats, centreView(view, before), factsView(view, before, viewer));
  const kind = data.players.length > WIDE_SEATS.length ? "crowded" : "round";
  return el(`div.felt.${kind}.${faces.size ? "" : "by-name"}`, { style: feltStyle() }, seats, centreView(view, before));
}
