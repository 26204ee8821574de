const latestOf = cell => cell.results.filter(result => result.run === cell.results.at(-1).run);
const latest = data.cells.flatMap(latestOf);
const bugs = groupBy(data.cells, cell => cell.bug);
const mostTelling = results => results.find(isNews) || results.find(r => r.verdict === "inconclusive") || results.find(r => r.verdict === "reproduced") || results[0];

function masthead() {
  const first = data.runs[0], last = data.runs.at(-1);
  const runs = first === last ? [`Run ${last.id}`, last.startedAt] : [count(data.runs.length, "run"), `${first.startedAt} to ${last.startedAt}`];
  return el("header", el("h1", document.title), el("p.dim", [...runs, count(latest.length, "result")].filter(Boolean).join(" · ")));
}

const newsLooks = new Map([
  ["left-behind", ["!", "alarm"]], ["regression", ["✕", "alarm"]], ["not-fixed", ["✕", "alarm"]],
  ["apparently-fixed", ["★", "fresh"]], ["changed", ["→", "fresh"]], ["infrastructure", ["?", "unsure"]],
]);

function newsItem(change) {
  const [sign, tone] = newsLooks.get(change.kind) || newsLooks.get("infrastructure");
  const result = data.cells[change.cell]?.results[change.result];
  return el("li", el(`span.badge.${tone}`, el("span.sign", sign), spaced(change.kind)),
    el("div", result && [opener("button.link", result, `${result.bug} ${result.case} on ${result.release}`), " "], change.text));
}

function news() {
  const items = data.changes.map(newsItem), shown = 8;
  const tally = groupBy(latest, result => spaced(result.word)).map(([word, results]) => `${results.length} ${word}`).join(", ");
  const rehearsals = latest.filter(result => result.rehearsal).length;
  return el("section.panel.news", el("h2", "What changed"),
    items.length ? el("ul", items.slice(0, shown)) : el("p.calm", el("span.sign.good", "✓"), el("b", "Nothing. "), `No result is news: ${tally}.`),
    items.length > shown && el("details.more", el("summary", `${items.length - shown} more`), el("ul", items.slice(shown))),
    rehearsals > 0 && el("p.note", `${rehearsals} of ${count(latest.length, "result")} ${rehearsals === 1 ? "is a rehearsal" : "are rehearsals"}, marked °. ` +
      "A stand-in played the component at fault, which proves the spec and says nothing about a build."));
}

function matrixCell(cell) {
  if (!cell) return el("td.dim", "·");
  const results = latestOf(cell), result = mostTelling(results), {sign, tone} = look(result);
  const alike = results.filter(other => other.verdict === result.verdict).length;
  const runs = groupBy(cell.results, r => r.run).map(([, own]) => mostTelling(own)).slice(-14);
  const dot = r => set(opener(`button.dot.${look(r).tone}`, r, look(r).sign), {title: `${runName(r)}: ${spaced(r.word)}`});
  return el("td",
    opener(`button.cell.${tone}`, result, el("b", el("span.sign", sign), spaced(result.word), result.rehearsal && "°"),
      el("small", [results.length > 1 && `${alike} of ${results.length}`, result.standing].filter(Boolean).join(" · "))),
    runs.length > 1 && el("div.history", runs.map(dot)));
}

function matrix() {
  const bothTargets = groupBy(data.cells, cell => cell.target).length > 1;
  const body = ([bug, cells]) => {
    const rows = groupBy(cells, cell => cell.case + (bothTargets ? ` (${cell.target})` : ""));
    return el("tbody", rows.map(([name, own], i) => el("tr",
      i === 0 && set(el("th.subject", el("b", bug), el("small", own[0].results.at(-1).title)), {rowSpan: rows.length, scope: "rowgroup"}),
      set(el("th.case", name), {scope: "row"}),
      data.columns.map(column => matrixCell(own.find(cell => cell.column === column))))));
  };
  return el("section.panel", el("div.scroll", el("table.matrix",
    el("thead", el("tr", el("th", "Bug"), el("th", "Case"), data.columns.map(column => el("th.release", column)))), bugs.map(body))));
}

function bugSection([bug, cells]) {
  const current = cells.flatMap(latestOf), all = cells.flatMap(cell => cell.results), earlier = all.filter(result => !current.includes(result));
  const heading = result => [el("div", result.resolvedRelease || result.release), el("small", [setting(result), runName(result)].filter(Boolean).join(" · "))];
  const compared = groupBy(all, result => result.case).flatMap(([, results]) => comparison(results.sort((a, b) => a.run - b.run).slice(-8), heading));
  return el("section", el("h2", bug), el("p.dim", current[0].title, current[0].guard && " (a guard: no known defect)"),
    el("div.panel.results", current.map(card),
      earlier.length > 0 && el("details.more", el("summary", count(earlier.length, "earlier result")), earlier.reverse().map(card))),
    compared.length > 0 && el("div.panel", compared));
}

document.getElementById("page").replaceChildren(masthead(), news(), matrix(), ...bugs.map(bugSection));
for (const [, cells] of bugs) unfold(mostTelling(cells.flatMap(latestOf)));
