const data = JSON.parse(document.getElementById("data").textContent);
const merged = data.runs.length > 1;

for (const [id, runs] of groupBy(data.runs, run => run.id)) {
  for (const [i, run] of runs.entries()) {
    run.key = runs.length === 1 && id ? id : `${id}@${run.startedAt || i}`;
    run.date = run.startedAt ? `${run.startedAt.slice(0, 16).replace("T", " ")} UTC` : "";
  }
}

// A history has a great many marks, so each is built at once, and all in the same shape.
function unpack(cell, [order, repeat, state, build, evidence], i) {
  const {verdict, kind, word, standing, answered, faults} = data.states[state];
  const {release, resolved, name, column, origin, hub} = data.builds[build];
  return {
    cell, order, repeat, run: data.runs[order], evidence: data.evidence[evidence], detail: cell.details[i],
    attempt: null, verdict, kind, word, standing, answered, faults, release, resolved, name, column, origin, hub,
  };
}

for (const cell of data.cells) {
  cell.marks = cell.marks.map((packed, i) => unpack(cell, packed, i));
  // An attempt is the repeats that one run made on one release, with the most urgent first.
  cell.attempts = [];
  for (const mark of cell.marks) {
    const first = cell.attempts.at(-1)?.[0];
    if (first?.order !== mark.order || first.release !== mark.release) cell.attempts.push([]);
    (mark.attempt = cell.attempts.at(-1)).push(mark);
  }
  cell.current = cell.current.map(i => cell.marks[i]);
  cell.changes = cell.changes.map(([from, to]) => ({from: cell.marks[from], to: cell.marks[to]}));
}

// Every kind has a sign and a word, so that colour never carries it alone. They are listed by urgency.
const looks = new Map([
  ["unreadable", ["!", "alarm"]], ["regression", ["✕", "alarm"]], ["not-fixed", ["✕", "alarm"]],
  ["control-failed", ["⊘", "alarm"]], ["not-shown", ["!", "alarm"]], ["crashed", ["!", "alarm"]],
  ["left-behind", ["!", "alarm"]],
  ["apparently-fixed", ["★", "fresh"]], ["infrastructure", ["?", "unsure"]], ["known", ["●", "bug"]],
  ["intermittent", ["◐", "bug"]], ["newly-fixed", ["★", "good"]],
  ["not-on-record", ["○", "unplaced"]], ["as-expected", ["✓", "good"]], ["explored", ["↯", "unplaced"]],
  ["skipped", ["–", "quiet"]],
].map(([kind, [sign, tone]], rank) => [kind, {sign, tone, rank}]));
function look({kind, verdict, answered}) {
  if (answered) return {...looks.get("skipped"), sign: "?"};
  // Most tries of explore change nothing, so the others stand out.
  if (kind === "explored" && verdict === "not-reproduced") return {...looks.get(kind), tone: "quiet"};
  return looks.get(kind) || looks.get("infrastructure");
}
const kindName = ({kind}) => kind === "infrastructure" ? "inconclusive" : kind;
const byUrgency = (a, b) => look(a).rank - look(b).rank;
const sign = item => set(el("span.sign", look(item).sign), {ariaHidden: "true"});
const badge = (item, text) => el(`span.badge.${look(item).tone}`, sign(item), spaced(text));

const setting = cell => cell.rehearsal ? "rehearsal" : cell.lab ? "real build in the lab" : "real build on a live hub";
const ran = mark => mark.verdict !== "skipped";
const settingOf = mark => ran(mark) && setting(mark.cell);
const withFaults = ({faults}) => faults > 0 && `with ${count(faults, "fault")}`;
const filedUnder = mark => mark.column || mark.resolved || mark.release;
// The column of a build that has no version already names its digest.
const originOf = ({origin, column}) => !column?.includes(origin?.replace(/^sha256:/, " ")) && origin;
const buildName = mark => [filedUnder(mark), originOf(mark) && `${mark.cell.about.component} ${mark.origin}`, mark.hub]
  .filter(Boolean).join(", ");
const runName = ({run}) => [`run ${run.id}`, run.date].filter(Boolean).join(" of ");
const subject = mark => `${mark.cell.bug} ${mark.cell.case}`;

function share(mark) {
  const alike = mark.attempt.filter(other => other.verdict === mark.verdict).length;
  return mark.attempt.length > 1 && `${alike} of ${mark.attempt.length} repeats`;
}

const daysBetween = (from, to) => Math.floor((new Date(to) - new Date(from)) / 86400e3);

// A result's age counts up to the page's newest run; the masthead gives that run's own.
function age(mark) {
  const days = daysBetween(mark.run.startedAt, data.runs.at(-1).startedAt);
  return days >= 1 && `${count(days, "day")} old`;
}

// inWords is all that a cell or a dot stands for.
const inWords = mark => [
  `${subject(mark)}: ${spaced(mark.word)}`, mark.standing, withFaults(mark), share(mark), settingOf(mark),
  mark.cell.setup, mark.cell.explored, buildName(mark), runName(mark), age(mark),
].filter(Boolean).join(", ");
