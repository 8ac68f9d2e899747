// The state is what Undo restores. The looks only say how it is drawn.
const FIRST_STATE = { model: data.blank, editing: data.blank !== null, turn: data.turns?.first ?? null, steps: [] };
const FIRST_LOOKS = { layout: null, ghosts: data.ghosts, max_worlds: data.maxWorlds };

// Whatever differs from the start goes after the #. The model is JSON already.
function writeAddress(values) {
  const first = { ...FIRST_STATE, ...FIRST_LOOKS }, link = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (JSON.stringify(value) !== JSON.stringify(first[name])) link.set(name, name === "model" || name === "layout" ? value : JSON.stringify(value));
  }
  history.replaceState(null, "", location.pathname + location.search + (String(link) && `#${link}`));
}

// Throws a SyntaxError if the address was cut short. The server judges the values.
function readAddress(first) {
  const link = new URLSearchParams(location.hash.slice(1));
  const value = (name) => (name === "model" || name === "layout" ? link.get(name) : JSON.parse(link.get(name)));
  return Object.fromEntries(Object.keys(first).map((name) => [name, link.has(name) ? value(name) : first[name]]));
}
