// The column's heading says the rest.
function shortBuild(mark) {
  const version = filedUnder(mark);
  return [version !== mark.cell.column && version.replace(/^.*-(?=\d{4}-\d\d-\d\d-)/, ""), mark.origin, mark.hub]
    .filter(Boolean);
}

function matrixCell(cell) {
  if (!cell) return el("td.none");
  const mark = cell.current[0], last = cell.attempts.at(-1), rehearsal = cell.rehearsal ? ".rehearsal" : "";
  const named = (of, selector, ...content) => set(link(of, `${selector}.${look(of).tone}${rehearsal}`, content),
    {ariaLabel: inWords(of), title: inWords(of)});
  // The keyboard reaches earlier results through the opened one, not through thousands of dots.
  const dot = ([first]) => set(named(first, "a.dot", look(first).sign), {tabIndex: -1});
  const stale = dotted(age(mark), last !== mark.attempt && `${spaced(last[0].word)} since`);
  const node = el("td", el("small.column", cell.column),
    named(mark, "a.cell", el("b", sign(mark), spaced(mark.word)),
      el("small", dotted(mark.standing, withFaults(mark), share(mark))),
      ran(mark) && el("small.tested", cell.rehearsal ? "rehearsal" : "real",
        shortBuild(mark).map(part => [", ", joined(" ", part.split(" ").map(word => el("span", word)))])),
      stale && el("small.age", stale)),
    cell.attempts.length > 1 && el("div.history", cell.attempts.slice(-14).map(dot)));
  node.dataset.column = cell.column;
  return node;
}

const labAndLive = groupBy(data.cells.filter(cell => ran(cell.current[0])), cell => cell.lab).length > 1;

function bugRows(bug, columns) {
  const rows = groupBy(bug.cells, cell => cell.case).flatMap(([, own]) =>
    groupBy(own.sort((a, b) => a.rehearsal - b.rehearsal || !!a.explored - !!b.explored),
      cell => dotted(setting(cell), cell.setup, cell.explored)));
  const severalSettings = labAndLive || groupBy(bug.cells, setting).length > 1;
  const rowName = own => [own[0].case, el("small",
    dotted(severalSettings && own.map(cell => settingOf(cell.current[0])).find(Boolean), own[0].setup)),
    own[0].explored && el("small.added", own[0].explored)];
  const heading = set(el("th.subject", el("b", bug.name), el("small", bug.title), bugLinks(bug)),
    {rowSpan: rows.length, scope: "rowgroup"});
  const body = el("tbody", rows.map(([, own], i) => el("tr", i === 0 && heading,
    set(el("th.case", rowName(own)), {scope: "row"}),
    columns.map(column => matrixCell(own.find(cell => cell.column === column))))));
  body.dataset.bug = bug.name;
  return body;
}

// Each component has the columns in which it has results.
function matrix([component, own]) {
  const columns = data.columns.filter(column => own.some(bug => bug.cells.some(cell => cell.column === column)));
  return el("section.panel.component", el("h2", component), el("table.matrix",
    el("thead", el("tr", el("th", "Bug"), el("th", "Case"), columns.map(column => el("th.release", column)))),
    own.map(bug => bugRows(bug, columns))));
}

// Where the columns do not fit side by side, a row's cells wrap under its name.
function fitMatrices() {
  const width = document.querySelector(".overview").clientWidth, rowNames = 420, column = 128;
  if (width) for (const table of document.querySelectorAll(".matrix")) {
    table.classList.toggle("stacked", width < rowNames + column * table.querySelectorAll(".release").length);
  }
}
