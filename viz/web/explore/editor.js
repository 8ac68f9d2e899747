const SCHEMES = { D: "Kφ → Mφ", T: "Kφ → φ", B: "φ → KMφ", 4: "Kφ → KKφ", 5: "¬Kφ → K¬Kφ" };

// The editor's tools and forms. `edit` takes a function that gives an edit when its turn comes, and says whether it was made.
function editor(edit) {
  const tools = el("div.tools", {}), key = el("div.key", {}), forms = el("div.forms", {}), axioms = el("div", { id: "axioms" });
  const sheet = canvas({ pick, join, add, remove, pickLink: (link) => choose({ link }), pickNothing: () => choose({}), move: (...how) => send("move", ...how) });
  let stage, sketch, where = null, chosen = {}, penName = null, bothWays = false;

  const send = (...words) => edit(() => words);
  const pen = () => sketch.agents.find(({ name }) => name === penName);
  const chosenLink = () => linksOf(sketch.agents).find(({ id }) => id === chosen.link);
  const pairsOf = ({ from, to, both }) => (both ? [[from, to], [to, from]] : [[from, to]]);

  function choose(next) {
    chosen = next;
    render();
  }

  // With a pen, the first world that is picked starts an arrow and the second ends it.
  function pick(world) {
    if (pen() && chosen.starts) join(chosen.world, world);
    else choose({ world, starts: Boolean(pen()) });
  }

  function join(from, to) {
    choose({});
    send("set_arrows", penName, pairsOf({ from, to, both: bothWays }), true);
  }

  async function add(position) {
    let name;
    function words() {
      for (let number = 1; !name || sketch.worlds.some((world) => world.name === name); number++) name = `w${number}`;
      return ["add_world", name, position ?? sheet.freePlace()];
    }
    if (!await edit(words)) return;
    chosen = { world: name };
    render(!position);
  }

  function remove(focused) {
    const link = chosenLink(), world = focused ?? chosen.world;
    if (link) link.agents.forEach(({ name }) => send("set_arrows", name, pairsOf(link), false));
    else if (world) send("remove_world", world);
  }

  // Text that was turned down must not stay, as if it were part of the model.
  const committing = (act) => async ({ target }) => { if (!await act(target.value)) target.value = target.defaultValue; };

  function toolsView() {
    function penView(name, ...words) {
      const onchange = () => { penName = name; choose({}); };
      return el("label.tick", {}, el("input", { type: "radio", name: "pen", checked: name === (pen() ? penName : null), onchange }), el("span", {}, words));
    }
    return [button("Add a world", () => add()), penView(null, "move"),
      sketch.agents.map(({ name, colour }) => penView(name, el("i.stroke", { style: `color: ${colour}` }), `arrows of ${name}`)),
      tick("both ways", bothWays, (on) => { bothWays = on; })];
  }

  function keyView() {
    const drawing = chosen.starts ? `Now click where the arrow from ${chosen.world} ends; the same world gives a loop.` : "Drag from one world to another, or click one and then the other.";
    return [el("p", {}, el("span", {}, el("i.swatch.actual", {}), "actual"), where && el("span", {}, el("i.swatch.shaded", {}), "✓ where the formula holds")),
      el("p.quiet", {}, "Every arrow is drawn. ", pen() ? drawing : "Click a world or an arrow to change it. A double click on an empty place adds a world.")];
  }

  // An edit that waits behind a renaming has to use the new name.
  function worldForm(world) {
    const here = chosen, change = (words) => edit(() => words(here.world));
    const number = sketch.worlds.indexOf(world);
    const rename = committing((name) => edit(() => ["rename_world", here.world, name], () => { here.world = sketch.worlds[number].name; }));
    const others = () => sketch.worlds.filter((each) => each.actual && each.name !== here.world).map((each) => each.name);
    function valueView(atom, place) {
      const value = world.values[place], set = (next) => change((name) => ["set_value", name, atom, next]);
      if (typeof value === "boolean") return tick(atom, value, set);
      return el("label.tick", {}, `${atom} =`, textInput({ value, onchange: committing(set) }));
    }
    const seenView = (agent) => el("div.row", { role: "group", "aria-label": `${agent.name} considers possible` }, el("span.quiet", {}, `${agent.name} considers possible`),
      sketch.worlds.map((other, place) => tick(other.name, agent.arrows.some(([from, to]) => from === world.name && to === other.name),
        (on) => change((name) => ["set_arrows", agent.name, [[name, sketch.worlds[place].name]], on]))));
    return [
      el("div.row", {}, el("h2", {}, "World"), textInput({ value: world.name, "aria-label": "name of the world", onchange: rename }),
        tick("actual", world.actual, (on) => change((name) => ["set_actual", on ? [name] : others()])),
        button("Remove", once(() => change((name) => ["remove_world", name])))),
      el("div.row", { role: "group", "aria-label": "true here" }, el("span.quiet", {}, "true here"), sketch.atoms.map(valueView)),
      sketch.agents.map(seenView),
    ];
  }

  function linkForm(link) {
    return [el("h2", {}, `Arrow ${link.from} ${link.both ? "↔" : "→"} ${link.to}`),
      el("div.row", {}, link.agents.map(({ name }) => button(`Remove for ${name}`, once(() => send("set_arrows", name, pairsOf(link), false)))))];
  }

  function namesForm(heading, kind, names) {
    const nameView = (name) => el("span.name", {},
      textInput({ value: name, size: Math.max(name.length, 2), "aria-label": `name of ${kind} ${name}`, onchange: committing((next) => send(`rename_${kind}`, name, next)) }),
      button("×", once(() => send(`remove_${kind}`, name)), { "aria-label": `remove ${kind} ${name}` }));
    return el("div.row", {}, el("h2", {}, heading), el("span.names", {}, names.map(nameView)), entry(`new ${kind}`, `new ${kind}`, "Add", (name) => send(`add_${kind}`, name)));
  }

  function formsView() {
    const world = sketch.worlds.find(({ name }) => name === chosen.world), link = chosenLink();
    const actionView = ({ name, definition }) => el("span.name", { title: definition }, el("code", {}, name),
      button("×", once(() => send("remove_action", name)), { "aria-label": `remove action ${name}` }));
    return [
      el("div", { id: "chosen" }, world ? worldForm(world) : link ? linkForm(link) : el("p.quiet", {}, "Click a world to name it, set its atoms or make it actual.")),
      namesForm("Atoms", "atom", sketch.atoms), namesForm("Agents", "agent", sketch.agents.map(({ name }) => name)),
      el("div.row", {}, stage.actions.length > 0 && [el("h2", {}, "Actions"), stage.actions.map(actionView)]),
      el("textarea", { rows: 2, "aria-label": "story", placeholder: "the model's story, if you like", onchange: ({ target }) => { send("set_story", target.value); } }, stage.story),
    ];
  }

  function axiomsView() {
    const some = (worlds) => worlds.slice(0, 2).join(", ") + (worlds.length > 2 ? ", …" : "");
    const cell = (worlds) => (worlds.length ? el("td.fails", { title: `fails at ${worlds.join(", ")}` }, `✗ ${some(worlds)}`) : el("td.holds", {}, "✓"));
    const row = ([axiom, property], place) => el("tr", { "data-axiom": axiom },
      el("th", { scope: "row" }, el("b", {}, axiom), ` ${SCHEMES[axiom]} `, el("span.quiet", {}, property)), sketch.agents.map(({ breaks }) => cell(breaks[place])));
    const closer = (system) => button(system, once(() => send("close", system, pen() ? penName : null)), { "aria-label": `close to ${system}` });
    return [
      el("div.row", {}, el("h2", {}, "Axioms"), el("span.quiet", {}, pen() ? `close ${penName} to` : "close all to"), closer("S5"), closer("KD45")),
      el("table", {}, el("tr", {}, el("th", { scope: "row" }, el("span.quiet", {}, "valid on the frame, or where it fails")),
        sketch.agents.map(({ name, colour }) => el("th", { style: `color: ${colour}` }, name))), sketch.axioms.map(row),
      el("tr.systems", {}, el("th", { scope: "row" }, "system"), sketch.agents.map(({ system }) => el("td", {}, system)))),
    ];
  }

  function render(refit) {
    patch(tools, toolsView());
    patch(key, keyView());
    patch(forms, formsView());
    patch(axioms, axiomsView());
    sheet.show({ sketch, chosen, where, pen: pen() }, refit);
  }

  // `made` runs between taking in the new model and showing it.
  function show(next, refit, made) {
    [stage, sketch, where] = [next, next.sketch, null];
    made?.();
    if (chosen.world && !sketch.worlds.some(({ name }) => name === chosen.world)) chosen = {};
    render(refit);
  }

  function shade(worlds) {
    where = worlds;
    render();
  }

  return { nodes: [tools, sheet.node, key], panels: [axioms, forms], show, shade };
}
