const setting = result => result.rehearsal ? "rehearsal" : result.lab ? "lab, real component" : "live hub";

function runName(result) {
  const run = data.runs[result.run];
  return [data.runs.length > 1 && (run.startedAt || run.id), result.repeat > 1 && `repeat ${result.repeat}`].filter(Boolean).join(" · ");
}

function provenance(result) {
  const line = part => el("li", el("b", part.name), " ", [part.version, part.source, part.digest].filter(Boolean).join(" · "));
  // A lab only plays its hub's operators.
  const parts = [...result.components || [], ...(result.hubOperators || []).map(part => result.lab ? {name: `${part.name} ${part.version}`, source: "stand-in"} : part)];
  const real = parts.filter(part => part.source !== "stand-in"), played = parts.filter(part => part.source === "stand-in");
  const payload = result.releaseImage && !result.lab && {name: "payload", version: result.resolvedRelease, source: result.releaseImage};
  return [
    ["Real", real.length || payload ? el("ul", payload && line(payload), real.map(line)) : "nothing recorded"],
    played.length > 0 && ["Stand-ins", played.map(part => part.name).join(", ")],
    result.assumed && ["Assumed", el("ul", result.assumed.map(text => el("li", text)))],
  ];
}

function facts(result) {
  const timing = t => el("li", `${t.name}: `, el("b", duration(t.seconds)), t.compressed && " (on the lab's shortened clock)");
  const job = /^https?:\/\//.test(result.jobURL) && set(el("a", result.jobURL), {href: result.jobURL, target: "_blank", rel: "noopener"});
  return el("dl", [
    result.timings && ["Measured", el("ul", result.timings.map(timing))],
    ...provenance(result),
    result.evidence && ["Evidence", el("code", result.evidence)],
    job && ["Job", job],
    result.command && ["Run it again", el("code.command", result.command)],
  ].filter(Boolean).map(([name, value]) => [el("dt", name), el("dd", value)]));
}

function resultBody(result) {
  return el("div.body",
    (result.expected || result.actual) && el("div.versus",
      el("div", el("small", "Expected"), el("p.expected", result.expected)),
      el(`div.${look(result).tone}`, el("small", "Actual"), el("p.actual", result.actual))),
    el("p.reason", result.reason),
    pictures(result),
    (result.tables || []).map(t => set(el("details.more", el("summary", t.title), table(t.columns, t.rows)), {open: !result.timeline})),
    facts(result),
    result.note && el("p.note", result.note));
}

const cards = new Map();

// A card is drawn when it is first opened, so that a long history stays quick.
function card(result) {
  const node = el("details.result", el("summary",
    badge(result), el("b", result.case), el("span", result.resolvedRelease || result.release), el("span.dim", result.standing),
    el("span.dim.end", [setting(result), runName(result), result.seconds > 0 && duration(result.seconds)].filter(Boolean).join(" · "))));
  node.addEventListener("toggle", () => node.open && unfold(result));
  cards.set(result, node);
  return node;
}

function unfold(result) {
  const node = cards.get(result);
  if (node.children.length === 1) node.append(resultBody(result));
  for (let fold = node; fold; fold = fold.parentElement.closest("details")) fold.open = true;
  return node;
}

// A link to an anchor would take Spyglass's frame to another page, so these are buttons.
function opener(selector, result, ...content) {
  return set(el(selector, content), {onclick() {
    const node = unfold(result);
    node.firstChild.focus({preventScroll: true});
    node.scrollIntoView();
  }});
}
