// The state is what Undo restores. The looks only say how it is drawn.
const FIRST_STATE = { model: data.blank, editing: data.blank !== null, turn: data.turns?.first ?? null, steps: [] };
const FIRST_LOOKS = { layout: null, ghosts: data.ghosts, max_worlds: data.maxWorlds };

const isText = (name) => ["formula", "model", "layout"].includes(name);

// Whatever differs from the start goes after the #, as text or else as JSON.
function writeAddress(values) {
  const first = { ...FIRST_STATE, ...FIRST_LOOKS, formula: "" }, link = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (JSON.stringify(value) !== JSON.stringify(first[name])) link.set(name, isText(name) ? value : JSON.stringify(value));
  }
  history.replaceState(null, "", location.pathname + (String(link) && `#${link}`));
}

// Throws a SyntaxError if the address was cut short. The server judges the values.
function readAddress(first) {
  const link = new URLSearchParams(location.hash.slice(1));
  const value = (name) => (isText(name) ? link.get(name) : JSON.parse(link.get(name)));
  return Object.fromEntries(Object.keys(first).map((name) => [name, link.has(name) ? value(name) : first[name]]));
}
