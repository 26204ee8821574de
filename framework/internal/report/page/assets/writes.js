function objectName({kind, namespace, name, spoke}) {
  return [kind, [namespace, name].filter(Boolean).join("/"), spoke && "on the spoke"].filter(Boolean).join(" ");
}

const faultMet = new Map([
  ["Fail", "made to fail"], ["LoseAnswer", "its answer was lost"], ["Hold", "held"], ["Conflict", "made to conflict"],
  ["Lag", "lagged"], ["LagAfter", "then the watch lagged"], ["KillAfter", "then the program was killed"],
]);

function changeLine({field, from, to}) {
  const value = (text, absent) => text ? el("code", text) : el("i.dim", absent);
  return el("li", el("code.field", field), " ",
    el("span.values", from && [value(from), el("span.dim", " → ")], value(to, "removed")));
}

function writeItem({at, verb, subresource, code, refusal, fault, changes = [], moreChanges, repeats, log, ...object}) {
  return el("li", el("span.time", duration(at)), el("div",
    el("p.request", el("b", verb), subresource && ` ${subresource} of`, " ", el("code", objectName(object)),
      repeats > 0 && [" ", el("b.times", `× ${repeats + 1}`)],
      fault && [" ", el("span.badge.unplaced", `fault: ${faultMet.get(fault) || fault}`)]),
    (code >= 400 || refusal) && el("p.refused", el("b", code ? `Refused with ${code}` : "Not answered"),
      refusal && [": ", el("span.text", refusal)]),
    changes.length > 0 && firstFew(changes, 6, "fields", some => el("ul.fields", some.map(changeLine))),
    moreChanges > 0 && el("p.dim", `${count(moreChanges, "more field")} not recorded`),
    log && fold(count(log.length, "log line"), () => el("pre", log.join("\n")))));
}

const writeList = writes => el("ul.writes", writes.map(writeItem));
