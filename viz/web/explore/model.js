let state = FIRST_STATE, looks = FIRST_LOOKS, stage = null;
let past = [], future = [];
let queue = Promise.resolve(), waiting = 0, underWay = new AbortController();

// Changes are made one at a time, in order. `make` gives the next state, which counts only once the server accepts it.
// `accepted` then runs with the state before.
function change(make, accepted = remember, made = null) {
  async function attempt() {
    underWay = new AbortController();
    box.clear();
    fill(notice, workingView(() => underWay.abort()));
    const { note, ...next } = await make(underWay.signal);
    const reply = next.error ? next : await ask(next, underWay.signal, "stage");
    tell(reply.error ? errorView(reply) : note && el("p", {}, note));
    const before = stage && state;
    if (!reply.error) {
      [state, stage] = [next, reply];
      accepted(before);
    }
    if (stage) render(state.editing !== before?.editing, reply.error ? null : made);
    return !reply.error;
  }
  waiting++;
  const done = queue.then(attempt).finally(() => { if (--waiting === 0 && stage) box.refresh(); });
  queue = done.catch(reportError);
  return done;
}

const keepAddress = () => writeAddress({ formula: box.input.value, ...state, ...looks });

function remember(before) {
  if (JSON.stringify(before) !== JSON.stringify(state)) [past, future] = [[...past, before], []];
  keepAddress();
}

function travel(from, to) {
  change(() => from().at(-1) ?? state, (before) => {
    if (from().pop()) to().push(before);
    keepAddress();
  });
}

const undo = () => travel(() => past, () => future), redo = () => travel(() => future, () => past);

// A second request while the first is under way is impatience. A world that is chosen replaces one chosen just before.
function take(step) {
  if (waiting || (step.at && stage.actuals === 1 && stage.actual[0] === step.at)) return false;
  return change(() => ({ ...state, steps: [...(step.at && state.steps.at(-1)?.at ? state.steps.slice(0, -1) : state.steps), step] }));
}

// Without `words` the stage becomes a model to edit, laid out as it is. From then on its own positions count.
function edit(words, made) {
  return change(async (signal) => {
    const reply = await ask({ ...state, ...(words ? { edit: words() } : { layout: looks.layout }) }, signal, "edit");
    if (reply.error) return reply;
    looks = { ...looks, layout: null };
    return { ...state, ...reply, editing: true, steps: [] };
  }, remember, made);
}

async function followAddress() {
  const stepsBack = () => state.steps.map((_, count) => ({ ...state, steps: state.steps.slice(0, count) }));
  function linked() {
    try {
      box.input.value = readAddress({ formula: "" }).formula;
      looks = readAddress(FIRST_LOOKS);
      return readAddress(FIRST_STATE);
    } catch {
      return { error: "it is incomplete" };
    }
  }
  if (await change(linked, () => { [past, future] = [stepsBack(), []]; }) || !location.hash) return;
  const problem = [...notice.querySelectorAll(".error")];
  if (await change(() => FIRST_STATE, () => { [past, future] = [[], []]; })) tell(el("div", {}, "The address does not fit, so this is the start.", problem));
}

function tell(...message) {
  fill(notice, message[0] && [el("div", {}, message), button("Close", () => tell())]);
}

// A formula that fails must not leave the picture of an earlier stage.
async function showReply(reply, signal) {
  if (!stage) return;
  if (reply.answer?.reason) box.output.querySelector(".verdict").after(askedView(stage, reply.answer));
  if (state.editing) return workshop.shade(reply.where);
  const drawn = reply.svg || !box.input.value.trim() ? reply : await ask({ ...state, ...looks }, signal);
  if (signal.aborted) return;
  if (drawn.svg) diagram.show(drawn, stage);
  else diagram.fail(drawn);
  if (reply.answer && !reply.svg) diagram.remark(`The formula's worlds are not shaded: ${reply.error}`);
}

async function download(format) {
  downloads.open = false;
  await queue;
  const job = new AbortController(), shaded = box.output.querySelector(".verdict :is(.true, .false)");
  fill(notice, workingView(() => job.abort()));
  const reply = await ask({ ...state, ...looks, format, formula: shaded && box.input.value }, job.signal, "download");
  tell(reply.error && errorView(reply));
  if (reply.error) return;
  const name = document.title.replace(/\.\w+$/, "").replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase();
  const link = el("a", { href: URL.createObjectURL(reply.file), download: `${name}.${format}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function look(changed) {
  looks = { ...looks, ...changed };
  keepAddress();
  box.refresh();
}

function tryOut(formula) {
  box.input.value = formula;
  keepAddress();
  box.refresh();
  box.input.scrollIntoView({ block: "nearest" });
}

function buttonsView() {
  const idle = (count) => ({ "aria-disabled": count === 0 });
  const turned = (step) => () => change(() => ({ ...state, turn: Math.min(Math.max(state.turn + step, 0), data.turns.last), steps: [] }));
  return [
    el("span.turns", {}, data.turns && !state.model && [button("←", turned(-1), { "aria-label": "earlier turn", ...idle(state.turn) }), `turn ${state.turn}`,
      button("→", turned(1), { "aria-label": "later turn", ...idle(data.turns.last - state.turn) })]),
    button("Undo", undo, idle(past.length)), button("Redo", redo, idle(future.length)),
    button("Restart", () => change(() => FIRST_STATE)),
    state.editing ? button("Done", once(() => change(() => ({ ...state, editing: false })))) : button("Edit", once(() => edit())),
  ];
}

function looksView() {
  const option = (layout) => el("option", { value: layout ?? "", selected: layout === looks.layout }, layout ?? "default");
  const limit = ({ target }) => { if (target.reportValidity()) look({ max_worlds: target.valueAsNumber }); };
  return [
    el("label.tick", {}, "layout", el("select", { onchange: ({ target }) => look({ layout: target.value || null }) }, [null, ...data.layouts].map(option))),
    tick("ruled-out worlds", looks.ghosts, (ghosts) => look({ ghosts })),
    el("label.tick", {}, "max worlds", el("input", { type: "number", min: 1, required: true, value: looks.max_worlds, onchange: limit })),
  ];
}

function render(isNewMode, made) {
  main.className = state.editing ? "bench editing" : "bench";
  title.textContent = document.title + (state.model && !data.blank ? ", edited" : "");
  box.input.placeholder = stage.hints.formula;
  patch(buttons, buttonsView());
  if (isNewMode) {
    fill(board, state.editing ? workshop.nodes : [trail, diagram.nodes, lookControls]);
    fill(side, state.editing ? workshop.panels : guide);
  }
  if (state.editing) return workshop.show(stage, isNewMode, made);
  patch(lookControls, looksView());
  fill(trail, stepsView(state.steps));
  patch(guide, guideView(stage, take, tryOut));
}

const box = formulaBox("", () => ({ ...state, ...looks }), showReply);
const diagram = picture((at) => take({ at })), workshop = editor(edit);
const title = el("h1", {}, document.title), notice = el("div", { id: "notice" }), buttons = el("div.buttons", {});
const board = el("section.pane", { id: "board" }), side = el("section.pane", { id: "side" });
const guide = el("div.guide", {}), trail = el("div.trail.quiet", {}), lookControls = el("div.looks.quiet", {});
const formats = (heading, names) => el("div", {}, el("span.quiet", {}, heading), names.map((format) => button(`.${format}`, once(() => download(format)))));
const downloads = el("details.downloads", {}, el("summary", {}, "Download"),
  el("div.menu", {}, formats("model file", ["json", "toml"]), formats("figure", ["svg", "png", "pdf", "tex"])));
const announce = button("Announce it", once(() => box.input.value.trim() && take({ announce: box.input.value })), { id: "announce" });

main.className = "bench";
fill(main, el("div.top", {}, title, buttons, downloads), el("div.asking", {}, box.label, announce), board, side,
  el("section.pane", { id: "reply" }, box.output), notice);

document.onkeydown = (event) => {
  if (event.key === "Escape") downloads.open = false;
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || event.target.matches("[type=text], [type=number], #formula, textarea")) return;
  event.preventDefault();
  (event.shiftKey ? redo : undo)();
};
document.onclick = ({ target }) => { if (!downloads.contains(target)) downloads.open = false; };
box.input.addEventListener("input", keepAddress);
window.onhashchange = followAddress;
followAddress();
