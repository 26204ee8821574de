function objectName({kind, namespace, name, spoke}) {
  return [kind, [namespace, name].filter(Boolean).join("/"), spoke && "on the spoke"].filter(Boolean).join(" ");
}

const faultMet = new Map([
  ["Fail", "it was failed"], ["LoseAnswer", "its answer was lost"], ["Hold", "it was held"], ["Lag", "it lagged"],
  ["Conflict", "another writer came first"], ["LagAfter", "its kind's watch then lagged"],
  ["KillAfter", "the program was then killed"],
]);

// A new object's fields had no earlier value to show.
function changeLine({field, from, to}, created) {
  const value = text => text ? el("code", text) : el("i.dim", "none");
  const path = field.split(/(?=[.[])/).map(part => [el("wbr"), part]);
  return el("li", el("code.field", path), " ", !created && [el("span.value", value(from)), " "],
    el("span.value", !created && el("b", "→ "), value(to)));
}

function writeItem(write) {
  const {at, verb, subresource, code, refusal, fault, idle, changes = [], moreChanges, repeats, log} = write;
  const fieldList = some => el("ul.fields", some.map(change => changeLine(change, verb === "create")));
  return el("li", el("span.time", duration(at)), el("div",
    el("p.request", el("b", verb), subresource && ` ${subresource} of`, " ", el("code", objectName(write)),
      idle && el("span.dim", ": no change"),
      repeats > 0 && [" ", el("b.times", `× ${repeats + 1}`)],
      fault && [" ", el("span.badge.unplaced", `fault: ${faultMet.get(fault) || fault}`)]),
    (code >= 400 || refusal) && el("p.refused", el("b", code ? `Refused with ${code}` : "Not answered"),
      refusal && [": ", el("span.refusal", refusal)]),
    changes.length > 0 && firstFew(changes, 8, "fields", fieldList),
    moreChanges > 0 && el("p.dim", `and ${count(moreChanges, "more field")}`),
    log && fold(count(log.length, "log line"), () => el("pre", log.join("\n")))));
}

const writeList = writes => el("ul.writes", writes.map(writeItem));
const writeCount = writes => count(writes.reduce((sum, {repeats = 0}) => sum + 1 + repeats, 0), "write");
