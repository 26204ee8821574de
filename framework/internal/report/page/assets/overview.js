const bugs = groupBy(data.cells, cell => cell.bug);
const current = data.cells.flatMap(cell => cell.current[0].attempt);

function masthead() {
  const first = data.runs[0], last = data.runs.at(-1), days = daysBetween(last.startedAt, Date.now());
  const runs = merged ? [count(data.runs.length, "run"), [first.date, last.date].filter(Boolean).join(" to ")]
    : [`Run ${last.id}`, last.date];
  return el("header", el("h1", document.title),
    el("p.dim", dotted(...runs, days >= 1 && `${merged ? "the newest was " : ""}${count(days, "day")} ago`)));
}

function newsItem(item) {
  const mark = data.cells[item.cell]?.marks[item.mark];
  return el("li", badge(item, item.kind), el("div",
    mark && [link(mark, "a", `${subject(mark)} on ${buildName(mark)}`), " ",
      el("span.dim", dotted(setting(mark.cell), mark.cell.setup, share(mark), merged && mark.run.date, age(mark)))],
    el("p.cause", item.text)));
}

function totals() {
  const name = mark =>
    ({known: "reproduced, known", infrastructure: "inconclusive", "as-expected": mark.word})[mark.kind];
  const line = ([rehearsal, marks]) => el("p.totals",
    el("b", rehearsal ? count(marks.length, "rehearsal") : `${count(marks.length, "result")} of real builds`), " ",
    groupBy(marks.sort(byUrgency), mark => name(mark) || mark.kind)
      .map(([word, own]) => [badge(own[0], `${own.length} ${word}`), " "]));
  return groupBy(current, mark => mark.cell.rehearsal).sort(([a], [b]) => a - b).map(line);
}

function news() {
  const list = items => el("ul", items.map(newsItem));
  return el("section.panel.news",
    el("h2", data.news.length ? "Needs attention" : "No current result contradicts the record"), totals(),
    groupBy(data.news, item => item.kind).map(([kind, items]) => firstFew(items, 3, spaced(kind), list)),
    current.some(mark => mark.kind === "not-on-record") &&
      el("p.note", "Not on record is neither a pass nor a failure: bug.yaml cannot place that build."),
    current.some(mark => mark.cell.rehearsal) && el("p.note",
      "In a rehearsal a stand-in played the component at fault, " +
      "which proves the spec and says nothing about a build."));
}

function changeList(changes) {
  const end = (word, mark) => el("p", el("span.dim", word), " ", link(mark, "a", spaced(mark.word)),
    share(mark) && ` in ${share(mark)}`, ` on ${buildName(mark)} `, el("span.dim", `in ${runName(mark)}`));
  const item = ({from, to}) => el("li.change",
    el("b", subject(to)), " ", el("span.dim", dotted(setting(to.cell), to.cell.setup)),
      end("was", from), end("then", to));
  const newestFirst = [...changes].sort((a, b) => b.to.order - a.to.order);
  return firstFew(newestFirst, 3, "earlier changes", some => el("ul", some.map(item)));
}

function changes() {
  const all = data.cells.flatMap(cell => cell.changes);
  return el("section.panel.changes", el("h2", all.length ? count(all.length, "change") : "No verdict has changed"),
    changeList(all));
}

// The column's heading says the rest.
function shortBuild(mark) {
  const version = mark.column || mark.resolved || mark.release;
  return [version !== mark.cell.column && version.replace(/^.*-(?=\d{4}-\d\d-\d\d-)/, ""), mark.parts].filter(Boolean);
}

function matrixCell(cell) {
  if (!cell) return el("td.none");
  const mark = cell.current[0], last = cell.attempts.at(-1), rehearsal = cell.rehearsal ? ".rehearsal" : "";
  const named = (of, selector, ...content) => set(link(of, `${selector}.${look(of).tone}${rehearsal}`, content),
    {ariaLabel: inWords(of), title: inWords(of)});
  // The keyboard reaches earlier results through the opened one, not through thousands of dots.
  const dot = ([first]) => set(named(first, "a.dot", look(first).sign), {tabIndex: -1});
  const stale = dotted(age(mark), last !== mark.attempt && `${spaced(last[0].word)} since`);
  return el("td", el("small.column", cell.column),
    named(mark, "a.cell", el("b", sign(mark), spaced(mark.word)),
      el("small", dotted(mark.standing, share(mark))),
      el("small.tested", cell.rehearsal ? "rehearsal" : "real", shortBuild(mark).map(part => [", ", el("span", part)])),
      stale && el("small.age", stale)),
    cell.attempts.length > 1 && el("div.history", cell.attempts.slice(-14).map(dot)));
}

const titleOf = cells => cells.map(cell => cell.current[0].detail?.title).findLast(Boolean);

function matrix() {
  const severalSettings = groupBy(data.cells, setting).length > 1;
  const rowName = cell => [cell.case, el("small", dotted(severalSettings && setting(cell), cell.setup))];
  const body = ([bug, cells]) => {
    const rows = groupBy(cells, cell => cell.case).flatMap(([, own]) =>
      groupBy(own.sort((a, b) => a.rehearsal - b.rehearsal), cell => dotted(setting(cell), cell.setup)));
    const heading = set(el("th.subject", el("b", bug), el("small", titleOf(cells))),
      {rowSpan: rows.length, scope: "rowgroup"});
    return el("tbody", rows.map(([, own], i) => el("tr", i === 0 && heading,
      set(el("th.case", rowName(own[0])), {scope: "row"}),
      data.columns.map(column => matrixCell(own.find(cell => cell.column === column))))));
  };
  return el("section.panel", el("table.matrix",
    el("thead", el("tr", el("th", "Bug"), el("th", "Case"), data.columns.map(column => el("th.release", column)))),
    bugs.map(body)));
}

// Where the columns do not fit side by side, a row's cells wrap under its name.
function fitMatrix() {
  const table = document.querySelector(".matrix"), rowNames = 370, column = 128;
  if (table.offsetParent) table.classList.toggle("stacked",
    table.parentNode.clientWidth < rowNames + column * data.columns.length);
}

// A run's own page goes on to each bug's most urgent result, and any page to the gates of its life cycles.
function bugSection([, cells]) {
  const [urgent] = cells.flatMap(cell => cell.current).sort(byUrgency);
  const heading = mark => [el("div", link(mark, "a", buildName(mark))),
    el("small", dotted(setting(mark.cell), merged && mark.run.date, mark.repeat > 1 && `repeat ${mark.repeat}`))];
  const detailed = cells.flatMap(cell => cell.marks).filter(mark => mark.detail).sort((a, b) => a.order - b.order);
  const compared = groupBy(detailed, subject).map(([name, marks]) => {
    const figures = comparison(marks.slice(-8), heading);
    return figures.length > 0 && el("section.panel", el("h2", name), figures);
  });
  return [!merged && card(urgent), compared];
}

const overview = () => el("div.overview", news(), merged && changes(), matrix(), bugs.map(bugSection));
