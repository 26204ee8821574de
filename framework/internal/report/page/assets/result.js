function provenance(result, {component, commits}) {
  const commit = ({name, commit: id}) =>
    id && anchor({text: id, url: commits && name === component && commits + encodeURIComponent(id)});
  const line = part => el("li", el("b", part.name), " ",
    joined(" · ", [part.branch, part.version, commit(part), part.changes]),
    (part.digest ? el("small.dim", dotted(part.source, part.digest)) : part.source && ` · ${part.source}`));
  // A lab only plays its hub's operators.
  const parts = [...result.components || [], ...(result.hubOperators || []).map(part =>
    result.lab ? {name: `${part.name} ${part.version}`, source: "stand-in"} : part)];
  const real = parts.filter(part => part.source !== "stand-in"),
    played = parts.filter(part => part.source === "stand-in");
  const payload = result.releaseImage && !result.lab &&
    {name: "payload", version: result.resolvedRelease, source: result.releaseImage};
  return [
    ["Real", real.length || payload ? el("ul", payload && line(payload), real.map(line)) : "nothing recorded"],
    played.length > 0 && ["Stand-ins", played.map(part => part.name).join(", ")],
    result.assumed && ["Assumed", el("ul", result.assumed.map(text => el("li", text)))],
  ];
}

function evidenceOf({run, release, evidence}) {
  if (!evidence.path) return "none was saved";
  const path = evidence.path.replaceAll("{}", () => release), name = el("code", decodeURIComponent(path));
  if (evidence.gone) return [name, " is gone"];
  // No relative link leads out of Spyglass's frame.
  if (framed) return [name, " in the artifacts of ", jobLink(run, "the job") || "the job"];
  return outLink(name, `${run.folder}/${path}/`);
}

const jobLink = (run, text) => /^https?:\/\//.test(run.jobURL) && outLink(text, run.jobURL);

function watched({seconds, compressed}) {
  return [el("b", duration(seconds)), compressed ? ` in compressed time: ${compressed.join("; ")}` : " in true time"];
}

function facts(mark) {
  const result = mark.detail || {}, job = jobLink(mark.run, mark.run.jobURL);
  const timing = t =>
    el("li", `${t.name}: `, el("b", duration(t.seconds)), t.compressed && " (on the lab's shortened clock)");
  return el("dl", [
    result.record && ["Record", result.record],
    result.watched && ["Watched", watched(result.watched)],
    result.timings && ["Measured", el("ul", result.timings.map(timing))],
    mark.cell.setup && ["Setup", mark.cell.setup],
    ...mark.detail ? provenance(result, mark.cell.about) : [],
    ["Evidence", el("span.evidence", evidenceOf(mark))],
    job && ["Job", job],
    result.command && [mark.cell.explored ? "Run it as written" : "Run it again",
      [el("code.command", result.command), " ", copyButton("Copy command", () => result.command)]],
  ].filter(Boolean).map(([name, value]) => [el("dt", name), el("dd", value)]));
}

function finding(mark) {
  const result = mark.detail;
  if (!result) {
    const own = mark.run.hasPage && !framed && `${mark.run.folder}/repro-summary.html${addressOf(mark)}`;
    return el("p.brief", "This page keeps only the verdict of this earlier result. The rest is in ",
      own ? outLink("the run's own page", own) : "the run's results.json", ".");
  }
  return [
    faultList(result), judgedStory(mark), cause(mark), wholeStory(mark),
    pictures(result),
    (result.tables || []).map(t =>
      set(el("details.more", el("summary", t.title), table(t.columns, t.rows)), {open: !result.timeline})),
  ];
}

function card(mark) {
  const result = mark.detail || {};
  return el("section.panel.result",
    el("header", el("h2", link(mark, "a", `${subject(mark)} on ${buildName(mark)}`)),
      el("p.dim.title", mark.cell.about.title, result.guard && " (a guard: no known defect)"),
      bugLinks(mark.cell.about),
      el("p.about", badge(mark, mark.word), " ", dotted(mark.standing, withFaults(mark), settingOf(mark), runName(mark),
        age(mark), mark.attempt.length > 1 && `repeat ${mark.repeat}`,
        result.seconds > 0 && `took ${duration(result.seconds)}`),
      " ", copyButton("Copy link", () => urlOf(addressOf(mark))))),
    finding(mark), facts(mark), result.note && el("p.note", result.note));
}

function resultPage(mark) {
  const {marks, changes} = mark.cell;
  const line = other => [
    set(link(other, "a", badge(other, other.word)),
      {ariaLabel: inWords(other), ariaCurrent: other === mark ? "true" : null}),
    other.standing, buildName(other), dotted(runName(other), other.attempt.length > 1 && `repeat ${other.repeat}`),
  ];
  const list = some => table(["Verdict", "", "Build", "Run"], some.map(line));
  return el("div", card(mark),
    changes.length > 0 && el("section.panel.changes", el("h2", count(changes.length, "change")), changeList(changes)),
    marks.length > 1 && el("section.panel.earlier", el("h2", `All results on ${mark.cell.column}`),
      firstFew([...marks].reverse(), 14, "earlier results", list)));
}
