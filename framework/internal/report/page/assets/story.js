function writeList(writes) {
  return el("ul.writes", writes.map(write => el(write.refused ? "li.refused" : "li",
    el("span.time", duration(write.at)),
    el("span", write.action, " ", el("code", write.object), write.times > 1 && el("b", ` × ${write.times}`),
      write.refused && el("b", ` refused with ${write.code}`)))));
}

// The writes that answer the trigger are on show, and the others are folded.
function writesOf({role, writes = []}, component, recorded) {
  const total = count(writes.reduce((sum, write) => sum + write.times, 0), "write") + ` by ${component}`;
  if (role === "trigger" && recorded) {
    return [el("small.dim", writes.length ? `Then ${total}` : `Then no write by ${component}`),
      firstFew(writes, 12, "writes", writeList)];
  }
  return writes.length > 0 && fold(total, () => writeList(writes));
}

function answerOf({role, met}, mark) {
  const [yes, no] = role === "control" ? ["holds", "fails"] : ["met", "not met"];
  const [tone, text] = met ? ["good", `✓ ${yes}`] : met === false ? [look(mark).tone, `✕ ${no}`] :
    ["quiet", "? not decided"];
  return el(`span.badge.${tone}`, text);
}

function story(mark) {
  const {story: chapters = [], cut} = mark.detail;
  const names = {start: "Start", step: "Step", trigger: "Trigger", expectation: "Expected", control: "Control"};
  // Without any write, the lab may not have been listening. After a cut, silence says nothing either.
  const recorded = i => chapters.slice(cut ? i : 0).some(chapter => chapter.writes);
  const item = (chapter, i) => {
    const judged = chapter.role === "expectation" || chapter.role === "control";
    return el(`li.is-${chapter.role}`,
      el("div.role", el("b", names[chapter.role]), " ", el("span.time", "at" in chapter && duration(chapter.at))),
      el("div", chapter.text && el("p", el("span.text", chapter.text), judged && [" ", answerOf(chapter, mark)]),
        chapter.actual && el("p.seen", el("span.dim", "Actual: "), el("span.actual", chapter.actual)),
        writesOf(chapter, mark.cell.about.component, recorded(i))));
  };
  return chapters.length > 0 && el("div", el("ol.story", chapters.map(item)),
    cut && el("p.note.cut", "The component made more writes than a result keeps. The last ones are missing."));
}

// The first line of a reason is the cause. What follows is mostly the end of a log.
function cause(mark) {
  const [first, ...rest] = mark.detail.reason.split("\n");
  const name = mark.verdict === "reproduced" ? "Cause" : "Reason";
  return first && el("div.why", el("b.role", name), el("div", el("p.reason", first), rest.length > 0 &&
    set(el("details.more", el("summary", count(rest.length, "more line")), el("pre", rest.join("\n"))),
      {open: mark.verdict === "inconclusive"})));
}
