// The text wraps and is cut short around the fault, so that the mark is in sight however long the formula is.
function errorView({ error, text, position }) {
  const letters = [...(text ?? "")], start = Math.max(position - 50, 0), end = position + 30;
  return el("div.error", { role: "alert" },
    text != null && el("code.culprit", {}, start > 0 && "…", letters.slice(start, position).join(""),
      el("mark", {}, letters[position]?.trim() || "\u00a0"), letters.slice(position + 1, end).join(""), end < letters.length && "…"),
    error);
}

function workingView(stop) {
  const clock = el("span", { "aria-hidden": true }), started = Date.now();
  const timer = setInterval(() => {
    clock.textContent = `${Math.round((Date.now() - started) / 1000)} s`;
    if (!clock.isConnected) clearInterval(timer);
  }, 1000);
  return el("p.working", { role: "status" }, "Working…", clock, el("button", { onclick: stop }, "Stop"));
}

// Aborting the signal closes the connection, at which the server drops the work.
async function ask(question, signal, route = "ask") {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(question), signal });
    if (response.status === 413) return { error: "the formula is too long" };
    if (response.status === 500) return { error: "Kripke failed, which is a fault of its own; its terminal has the details" };
    return route === "download" && response.ok ? { file: await response.blob() } : await response.json();
  } catch {
    return { error: signal?.aborted ? "stopped" : "the server does not answer; is kripke explore still running?" };
  }
}

// Asks once typing has paused. A new question cancels the one before, and takes its answer away.
// `show` gets each reply, and a signal for any further work that is part of it.
function formulaBox(example, question, show) {
  let timer, current = new AbortController();
  const input = el("input", { id: "formula", placeholder: example, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const output = el("div", { id: "answer", "aria-live": "polite" });

  function cancel() {
    clearTimeout(timer);
    current.abort();
    current = new AbortController();
    output.setAttribute("aria-busy", true);
  }

  function clear(...children) {
    cancel();
    output.style.minHeight = `${output.offsetHeight}px`;  // so that the page below does not jump
    fill(output, children);
  }

  async function finish(reply, signal) {
    if (signal.aborted) return;
    output.style.minHeight = "";
    fill(output, reply.answer ? answerView(reply.answer) : reply.error && errorView(reply));
    await show?.(reply, signal);
    if (!signal.aborted) output.removeAttribute("aria-busy");
  }

  function stop() {
    cancel();
    finish({ error: "stopped; press Enter in the box to ask again" }, current.signal);
  }

  async function refresh() {
    clear(workingView(stop));
    const { signal } = current;
    await finish(await ask({ formula: input.value, ...question() }, signal), signal);
  }

  input.oninput = () => { cancel(); timer = setTimeout(refresh, 250); };
  input.onkeydown = (event) => { if (event.key === "Enter" && !event.isComposing) refresh(); };
  return { input, output, refresh, clear, label: el("label.formula", {}, "Formula", input) };
}
