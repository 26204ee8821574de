function answerOf({role, met}, mark) {
  const [yes, no] = role === "control" ? ["holds", "fails"] : ["met", "not met"];
  const [tone, text] = met ? ["good", `✓ ${yes}`] : met === false ? [look(mark).tone, `✕ ${no}`] :
    ["quiet", "? not decided"];
  return el(`span.badge.${tone}`, text);
}

function chapterList({chapters, leftOut = []}, mark, foldStart) {
  const names = {start: "Start", step: "Step", trigger: "Trigger", expectation: "Expected", control: "Control"};
  const item = chapter => {
    const {role, at, text, actual, writes} = chapter, judged = role === "expectation" || role === "control";
    return el(`li.is-${role}`,
      el("div.role", el("b", names[role]), " ", at >= 0 && el("span.time", judged && "from ", duration(at))),
      el("div", text && el("p", el("span.text", text), judged && [" ", answerOf(chapter, mark)]),
        writes && (foldStart && role === "start" ? fold(`${writeCount(writes)} before the first step`,
          () => writeList(writes)) : firstFew(writes, 12, "writes", writeList)),
        actual && el("p.seen", el("span.dim", "Actual: "), el("span.actual", actual))));
  };
  return [el("ol.story", chapters.map(item)), leftOut.map(text => el("p.note.left-out", text))];
}

// A long start is folded where it would push the answer to the trigger out of view.
function judgedStory(mark) {
  const {story} = mark.detail, [first, ...later] = story.chapters || [];
  const foldStart = first?.writes?.length > 2 && !first.writes.some(write => write.fault) &&
    later.some(chapter => chapter.writes);
  return first && el("div.part",
    story.judged && el("div.why.judged", el("b.role", "Judged"),
      el("p", joined(", ", story.judged.map(name => el("code", name))))),
    chapterList(story, mark, foldStart));
}

function unpackStory(base64) {
  const bytes = Uint8Array.from(atob(base64), letter => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function wholeStory(mark) {
  const {whole, whyNotWhole} = mark.detail;
  if (!whole) return whyNotWhole && el("p.note.not-whole", `The whole story is not here: ${whyNotWhole}.`);
  const node = fold(`The whole story, with all that ${mark.cell.about.component} wrote`, () => {
    const place = el("div");
    unpackStory(whole).then(story => place.append(el("div", chapterList(story, mark))),
      error => place.append(`This browser could not unpack it: ${error}`));
    return place;
  });
  node.classList.add("whole");
  return node;
}

function faultList({faults}) {
  const item = ({line, fired, explored, when}) => el("li", el("code", line), " ",
    el("span.dim", dotted(explored && `added by repro explore ${when}`, fired ? "fired" : "did not fire")));
  return faults && el("div.why.faults", el("b.role", faults.length > 1 ? "Faults" : "Fault"), el("div",
    el("ul", faults.map(item)), faults.some(fault => fault.explored) &&
      el("p", "This is not the spec as it is written, so the result says nothing about the bug on record.")));
}

// The first line of a reason is the cause. What follows is mostly the end of a log.
function cause(mark) {
  const [first, ...rest] = mark.detail.reason.split("\n");
  const name = mark.verdict === "reproduced" ? "Cause" : "Reason";
  return first && el("div.why", el("b.role", name), el("div", el("p.reason", first), rest.length > 0 &&
    set(el("details.more", el("summary", count(rest.length, "more line")), el("pre", rest.join("\n"))),
      {open: mark.verdict === "inconclusive"})));
}
