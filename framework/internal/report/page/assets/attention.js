function newsItem(item) {
  const mark = data.cells[item.cell]?.marks[item.mark];
  return el("li", badge(item, kindName(item)),
    mark && set(link(mark, "a", `${subject(mark)} on ${mark.cell.column}`), {title: inWords(mark)}),
    mark && el("span.dim", dotted(mark.cell.rehearsal && "rehearsal", mark.cell.setup, share(mark), age(mark))),
    set(el(mark ? "span.cause.short" : "span.cause", item.text), {title: item.text}));
}

// The totals count what the cells show, and the news that stands behind it.
function totals(cells) {
  const listed = new Set(data.news.map(item => data.cells[item.cell]?.marks[item.mark]?.attempt));
  const tries = data.explored + cells.filter(cell => cell.explored).flatMap(cell => cell.marks).length;
  const marks = cells.filter(cell => !cell.explored).flatMap(cell => cell.current.filter(mark =>
    !mark.answered && (mark.attempt === cell.current[0].attempt || listed.has(mark.attempt))));
  const name = mark => ({known: "reproduced, known", "as-expected": mark.word})[mark.kind] || kindName(mark);
  const line = (own, heading) => own.length > 0 && el("p.totals", el("b", heading(own.length)), " ",
    groupBy(own.sort(byUrgency), name).map(([word, alike]) => [badge(alike[0], `${alike.length} ${word}`), " "]));
  const some = rehearsal => marks.filter(mark => ran(mark) && mark.cell.rehearsal === rehearsal);
  const skipped = marks.filter(mark => !ran(mark)).length;
  return [
    line(some(false), n => `${count(n, "result")} of real builds`), line(some(true), n => count(n, "rehearsal")),
    skipped > 0 && el("p.totals.dim", `${count(skipped, "case")} skipped`),
    tries > 0 && el("p.note.tries", `${data.explored ? "Left out" : "Not counted"}: ${count(tries, "result")} ` +
      "of repro explore, with a fault that the spec does not have."),
    marks.some(mark => mark.kind === "not-on-record") &&
      el("p.note", "Not on record is neither a pass nor a failure: bug.yaml cannot place that build."),
    some(true).length > 0 && el("p.note",
      "In a rehearsal a stand-in played the component at fault, " +
      "which proves the spec and says nothing about a build."),
  ];
}

// What is about a whole run passes every filter.
function news(cells) {
  const shown = new Set(cells), items = data.news.filter(item => item.cell < 0 || shown.has(data.cells[item.cell]));
  const hidden = data.news.length - items.length;
  const heading = items.length ? "Needs attention" :
    hidden ? "Nothing that the filter shows needs attention" :
    data.cells.every(cell => cell.explored) ? "There are only tries of repro explore" :
    "No current result contradicts the record";
  return el("section.panel.news", el("h2", heading), el("ul", items.map(newsItem)),
    hidden > 0 &&
      el("p.note.hidden", `The filter hides ${count(hidden, "line")}. `, linkTo("#bugs", "a", "Show all bugs")),
    totals(cells));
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

function changes(cells) {
  const all = cells.flatMap(cell => cell.changes);
  return el("section.panel.changes", el("h2", all.length ? count(all.length, "change") : "No verdict has changed"),
    changeList(all));
}
