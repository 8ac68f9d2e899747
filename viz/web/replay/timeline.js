// The watched formulas' truth at every turn. It is one tab stop, in which ↑ and ↓ choose the formula.

function timelineOf(watch, choose) {
  const mark = (answer, watched, turn) => el(`button.${verdictOf(answer)}`, {
    "aria-label": `${answer.formula} at turn ${turn}: ${wordsOf(answer)}`, title: `turn ${turn}: ${wordsOf(answer)}`,
    onclick: () => choose({ turn, watched }),
  }, { true: "✓", false: "✗", open: "·", refused: "?" }[verdictOf(answer)]);
  const rows = watch.map((answers, watched) => answers.map((answer, turn) => mark(answer, watched, turn)));
  const numbers = data.turns.map((_, turn) => el("span.number", {}, turn));
  const labels = watch.map(([answer]) => el("span.label", {}, formulaView(answer)));
  const style = `--turns: ${numbers.length}; --digits: ${String(numbers.length - 1).length}`;
  const node = el("div.timeline", { role: "group", "aria-label": "the timeline", style },
    el("span.label.number", {}, "turn"), numbers, rows.map((marks, watched) => [labels[watched], marks]));
  let row = 0;

  node.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose({ watched: Math.min(Math.max(row + step, 0), rows.length - 1) });
  };

  function show(turn, watched) {
    row = watched;
    const current = rows[row][turn];
    numbers.forEach((number, each) => number.classList.toggle("now", each === turn));
    labels.forEach((label, each) => label.classList.toggle("now", each === watched));
    rows.forEach((marks) => marks.forEach((button, each) => {
      button.tabIndex = button === current ? 0 : -1;
      button.setAttribute("aria-current", each === turn);
    }));
    if (node.contains(document.activeElement)) current.focus({ preventScroll: true });
    // Only when it must, so that a turn does not slide from under the pointer.
    const [left, room] = [current.offsetLeft - labels[0].offsetWidth, node.clientWidth - labels[0].offsetWidth];
    if (left < node.scrollLeft || left + current.offsetWidth > node.scrollLeft + room) node.scrollLeft = left - room / 2;
  }
  return { node, show };
}
