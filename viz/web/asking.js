function errorView(reply) {
  const caret = reply.text != null && `${reply.text}\n${[...reply.text].slice(0, reply.position).map(() => " ").join("")}^`;
  return el("div.error", { role: "alert" }, caret && el("pre", {}, caret), reply.error);
}

async function ask(question) {
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(question) };
    const response = await fetch("ask", options);
    return response.status === 413 ? { error: "the formula is too long" } : await response.json();
  } catch {
    return { error: "the server does not answer; is kripke explore still running?" };
  }
}

// Asks once typing has paused, and never lets a slow answer replace a later one.
function formulaBox(example, question, show) {
  let timer, latest = 0;
  const input = el("input", { id: "formula", placeholder: example, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  const output = el("div", { id: "answer", "aria-live": "polite" });
  async function refresh() {
    const own = ++latest;
    output.setAttribute("aria-busy", true);
    const reply = await ask({ formula: input.value, ...question() });
    if (own !== latest) return;
    output.removeAttribute("aria-busy");
    fill(output, reply.error ? errorView(reply) : reply.answer && answerView(reply.answer));
    show?.(reply);
  }
  input.oninput = () => { clearTimeout(timer); timer = setTimeout(refresh, 250); };
  return { input, output, refresh, label: el("label.formula", {}, "Formula", input) };
}
