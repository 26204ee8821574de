function masthead() {
  const first = data.runs[0], last = data.runs.at(-1), days = daysBetween(last.startedAt, Date.now());
  const runs = merged ? [count(data.runs.length, "run"), [first.date, last.date].filter(Boolean).join(" to ")]
    : [`Run ${last.id}`, last.date];
  return el("header", el("h1", document.title),
    el("p.dim", dotted(...runs, days >= 1 && `${merged ? "the newest was " : ""}${count(days, "day")} ago`)));
}

// A run's own page goes on to each bug's most urgent result, and any page to the gates of its life cycles.
function bugSection({name, cells}) {
  const [urgent] = cells.flatMap(cell => cell.current).sort(byUrgency);
  const heading = mark => [el("div", link(mark, "a", buildName(mark))),
    el("small", dotted(setting(mark.cell), merged && mark.run.date, mark.repeat > 1 && `repeat ${mark.repeat}`))];
  const detailed = cells.flatMap(cell => cell.marks).filter(mark => mark.detail).sort((a, b) => a.order - b.order);
  const compared = groupBy(detailed, subject).map(([title, marks]) => {
    const figures = comparison(marks.slice(-8), heading);
    return figures.length > 0 && el("section.panel", el("h2", title), figures);
  });
  const section = el("div", !merged && ran(urgent) && card(urgent), compared);
  section.dataset.bug = name;
  return section;
}

// overview draws the bugs once. A filter hides some of them, and the top is drawn again for the rest.
function overview() {
  const option = (value, text) => set(el("option", text), {value});
  const select = el("select", option("", "All components"), components.map(([name]) => option(name, name)));
  const input = set(el("input"), {type: "search", placeholder: "Tracker key, name or title"});
  const found = set(el("span.dim.found"), {role: "status"}), top = el("div");
  const filter = () => ({component: select.value, search: input.value.trim()});
  const bar = set(el("div.filter", el("label", "Component ", select), el("label", "Search ", input),
    copyButton("Copy link", () => urlOf(addressOfFilter(filter()))), found), {role: "search"});
  const node = el("div.overview", bar, top, components.map(matrix), bugs.map(bugSection));
  let drawn;

  function draw() {
    // Drawing the same again would take away the link that the keyboard returns to.
    if (drawn !== addressOfFilter(filter())) {
      drawn = addressOfFilter(filter());
      const shown = bugs.filter(bug => matches(bug, filter())), cells = shown.flatMap(bug => bug.cells);
      const names = new Set(shown.map(bug => bug.name));
      for (const part of node.querySelectorAll("[data-bug]")) part.hidden = !names.has(part.dataset.bug);
      for (const part of node.querySelectorAll(".component")) part.hidden = !part.querySelector("tbody:not([hidden])");
      found.textContent = (shown.length < bugs.length ? `${shown.length} of ` : "") + count(bugs.length, "bug");
      top.replaceChildren(el("div", news(cells), merged && changes(cells)));
    }
    fitMatrices();
  }

  bar.addEventListener("input", () => {
    draw();
    record("replaceState", drawn);
  });
  return {node, filter, show({component, search}) {
    // A link may name a component that this page has no result of.
    if (![...select.options].some(({value}) => value === component)) select.append(option(component, component));
    [select.value, input.value] = [component, search];
    draw();
  }};
}
