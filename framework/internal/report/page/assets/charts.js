// An axis ends on a round number of seconds or minutes.
function axis(spans) {
  const longest = spans.reduce((most, span) => Math.max(most, span.to), 1);
  const step = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].find(s => longest / s <= 8) ||
    3600 * Math.ceil(longest / 28800);
  const steps = Math.ceil(longest / step);
  const tick = i => step < 60 ? `${i * step} s` : `${i * step / 60} min`;
  return {end: step * steps, steps, ticks: Array.from({length: steps + 1}, (_, i) => tick(i))};
}

function track(scale, ...content) {
  return set(el("div.track", content), {}, {backgroundSize: `${percent(1 / scale.steps)} 100%`});
}

function ruler(scale) {
  return [el("div"), el("div.ruler",
    scale.ticks.map((text, i) => set(el("span", text), {}, {left: percent(i / scale.steps)})))];
}

// Names that a cluster generates differ only at the end, so the words that all lanes begin with are left out.
function shortener(names) {
  const shared = names.some(name => name.includes(" ")) ? [] : (names[0] || "").split("-").slice(0, -3);
  while (shared.length && !names.every(name => name.startsWith(shared.join("-") + "-"))) shared.pop();
  return name =>
    set(el("div.lane", shared.length ? "…" + name.slice(shared.join("-").length + 1) : name), {title: name});
}

const isMoment = span => span.from === span.to;
const isCount = span => /^\d+$/.test(span.label);
const when = span =>
  (span.approximate ? "about " : "") + duration(span.from) + (isMoment(span) ? "" : ` to ${duration(span.to)}`);

function place(node, span, scale, style) {
  node.classList.toggle("symptom", !!span.symptom);
  return set(node, {title: `${span.label}: ${when(span)}`},
    {left: percent(span.from / scale.end), width: isMoment(span) ? "" : percent((span.to - span.from) / scale.end),
      ...style});
}

// rowFinder gives each item, taken from left to right, the first row with room for it, or else the emptiest.
function rowFinder(limit) {
  const ends = [];
  return {ends, take(from, to) {
    const free = ends.findIndex(end => end <= from);
    const row = free >= 0 ? free : ends.length < limit ? ends.length : ends.indexOf(Math.min(...ends));
    ends[row] = to;
    return row;
  }};
}

const byStart = spans => [...spans].sort((a, b) => a.from - b.from);

// Bars that overlap in one lane are stacked, and so are moments that would cover each other.
function stateLane(spans, scale, keys) {
  const barRows = rowFinder(Infinity), momentRows = rowFinder(5), barHeight = 24, momentHeight = 12;
  const bars = byStart(spans.filter(span => !isMoment(span))).map(span =>
    place(el("div.bar", el("span", span.label)), span, scale,
      {top: `${3 + barRows.take(span.from, span.to) * barHeight}px`, ...!span.symptom && keys.shade(span.label)}));
  const below = 3 + barRows.ends.length * barHeight;
  const moments = byStart(spans.filter(isMoment)).map(span => place(el("div.moment", keys.sign(span)), span, scale,
    {top: `${below + momentRows.take(span.from, span.from + scale.end / 30) * momentHeight}px`}));
  return set(track(scale, bars, moments), {}, {height: `${below + 5 + momentRows.ends.length * momentHeight}px`});
}

// A case ends as soon as it sees the count that it waits for, so the last step is drawn again past the end of the axis.
function stepLane(spans, scale, most) {
  const height = span => ({height: percent(0.9 * span.label / most)}), last = byStart(spans).at(-1);
  const steps = spans.map(span => place(el("div.step", el("span", span.label)), span, scale, height(span)));
  const final = set(el(last.symptom ? "div.final.symptom" : "div.final", last.label),
    {title: "at the end"}, height(last));
  return set(track(scale, steps, final), {}, {height: "54px"});
}

const isSteps = own => own.every(isCount);
const lanesOf = spans => groupBy(spans, span => span.lane);

// A gate is the time from the start to the moment that it passed.
const isGate = own => own.length === 1 && !isSteps(own) && (isMoment(own[0]) || own[0].from === 0);
const isGates = spans => lanesOf(spans).every(([, own]) => isGate(own)) && spans.some(isMoment);
const gateBar = (span, scale) =>
  set(el(span.symptom ? "div.gate.symptom" : "div.gate"), {}, {width: percent(span.to / scale.end)});
const gateText = span => (span.symptom ? "✕ " : "") + span.label;

function gateLane(span, scale) {
  const label = set(el("span.at", gateText(span)), {}, {left: percent(span.to / scale.end)});
  return set(track(scale, gateBar(span, scale), label), {}, {height: "19px"});
}

// keysOf gives each state a colour of its own, and each kind of moment a sign while the signs last.
function keysOf(spans) {
  const labels = wanted => [...new Set(spans.filter(wanted).map(span => span.label))];
  const states = labels(span => !span.symptom && !isMoment(span));
  const signs = symptom => {
    const names = labels(span => isMoment(span) && !!span.symptom === symptom);
    const all = symptom ? ["✕", "✚", "✱"] : ["◆", "○", "▲", "□", "▼", "◇"];
    return new Map(names.map((name, i) => [name, all[names.length > all.length ? 0 : i]]));
  };
  const plain = signs(false), symptoms = signs(true);
  return {
    states, plain, symptoms, marked: labels(span => span.symptom && !isMoment(span)),
    sign: span => (span.symptom ? symptoms : plain).get(span.label),
    // The hues leave out the symptom's orange.
    shade(label) {
      const i = states.indexOf(label), hue = 100 + (115 + 250 * i / states.length) % 250;
      return {background: `hsl(${hue} var(--saturation) var(--lightness${i % 2}))`};
    },
  };
}

function legend(keys, counts) {
  const key = (sample, text) => el("span", sample, text);
  const moments = (selector, signs) => groupBy([...signs.keys()], name => signs.get(name)).map(([shape, names]) =>
    key(el(selector, shape), names.length > 1 ? `${names[0]}, and ${names.length - 1} more` : names[0]));
  return el("div.legend",
    keys.states.map(label => key(set(el("i"), {}, keys.shade(label)), label)),
    counts.some(span => span.symptom) && key(el("i.symptom"), "more than expected"),
    keys.marked.length > 0 && key(el("i.symptom"), `the symptom: ${keys.marked.join("; ")}`),
    moments("b.cross", keys.symptoms), moments("b", keys.plain),
    counts.length > 0 && key(null, "right of the axis: the count at the end"));
}

function timeChart(title, spans) {
  const scale = axis(spans), lanes = lanesOf(spans), gates = isGates(spans);
  const spansOf = steps => lanes.flatMap(([, own]) => isSteps(own) === steps ? own : []);
  const counts = spansOf(true), others = spansOf(false), keys = keysOf(others);
  const name = shortener(lanes.map(([lane]) => lane)), most = Math.max(1, ...counts.map(span => +span.label));
  const draw = own =>
    isSteps(own) ? stepLane(own, scale, most) : gates ? gateLane(own[0], scale) : stateLane(own, scale, keys);
  if (others.length === 0) lanes.sort(([a], [b]) => a.localeCompare(b));
  // Lanes named "node / pod" are gathered under their node.
  const groups = groupBy(lanes, ([lane]) => lane.includes(" / ") && !gates ? lane.split(" / ")[0] : "");
  const rows = groups.map(([group, members]) => [group && [el("b.lane.group", group), el("div")],
    members.map(([lane, own]) => [name(group ? lane.slice(group.length + 3) : lane), draw(own)])]);
  return el("figure", el("figcaption", title),
    el(gates ? "div.chart.labelled" : counts.length ? "div.chart.counted" : "div.chart", rows, ruler(scale)),
    !gates && [legend(keys, counts), fold("As a table", () =>
      table(["When", "Lane", "What"], byStart(spans).map(span => [when(span), span.lane, gateText(span)])))]);
}

function gaugeChart(gauges) {
  const name = shortener(gauges.map(gauge => gauge.name)), shown = fraction => `${+(100 * fraction).toFixed(1)}%`;
  const end = Math.max(1, ...gauges.map(gauge => gauge.value));
  const row = gauge => {
    const over = gauge.value >= gauge.limit;
    return [name(gauge.name), el("div.gauge",
      set(el(over ? "div.fill.symptom" : "div.fill"), {}, {width: percent(gauge.value / end)}),
      set(el("div.limit"), {}, {left: percent(gauge.limit / end)}),
      set(el("span.at", shown(gauge.value) + (over ? " ▲" : "")), {},
        {left: percent(Math.max(gauge.value, gauge.limit) / end)}))];
  };
  const limits = [...new Set(gauges.map(gauge => shown(gauge.limit)))].join(", ");
  return el("figure", el("figcaption", "Utilization against the threshold"),
    el("div.chart.labelled", gauges.map(row)),
    el("div.legend", el("span", el("b", "┃"), `threshold, ${limits}`),
      gauges.some(gauge => gauge.value >= gauge.limit) && el("span", el("b", "▲"), "at or over it")));
}

const chartsOf = result => groupBy(result.timeline, span => span.chart);

function pictures(result) {
  const all = [...chartsOf(result).map(([title, spans]) => timeChart(title, spans)),
    ...(result.gauges ? [gaugeChart(result.gauges)] : [])];
  return all.length > 0 && el("div.pictures", all);
}

// comparison sets the gates of several life cycles side by side, on one scale for each chart.
function comparison(marks, heading) {
  const charts = marks.flatMap(mark =>
    chartsOf(mark.detail).filter(([, spans]) => isGates(spans)).map(([title, spans]) => ({title, spans, mark})));
  return groupBy(charts, chart => chart.title).filter(([, cycles]) => cycles.length > 1).map(([title, cycles]) => {
    const all = cycles.flatMap(cycle => cycle.spans), scale = axis(all);
    const gate = span => span ? el("div.pair", el("div.room", gateBar(span, scale)), el("span", gateText(span))) : "–";
    return el("figure.comparison", el("figcaption", `${title}, side by side`),
      table(["", ...cycles.map(cycle => heading(cycle.mark))],
        groupBy(all, span => span.lane).map(([lane]) =>
          [lane, ...cycles.map(cycle => gate(cycle.spans.find(span => span.lane === lane)))])));
  });
}
