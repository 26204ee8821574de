// An axis ends on a round number of seconds or minutes.
function axis(spans) {
  const longest = spans.reduce((most, span) => Math.max(most, span.to), 1);
  const step = [0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].find(s => longest / s <= 8) || 3600 * Math.ceil(longest / 28800);
  const steps = Math.ceil(longest / step);
  const tick = i => step < 60 ? `${i * step} s` : `${i * step / 60} min`;
  return {end: step * steps, steps, ticks: Array.from({length: steps + 1}, (_, i) => tick(i))};
}

function track(scale, ...content) {
  return set(el("div.track", content), {}, {backgroundSize: `${percent(1 / scale.steps)} 100%`});
}

function ruler(scale) {
  return [el("div"), el("div.ruler", scale.ticks.map((text, i) => set(el("span", text), {}, {left: percent(i / scale.steps)})))];
}

// Names that a cluster generates differ only at the end, so the words that all lanes begin with are left out.
function shortener(names) {
  const shared = names.some(name => name.includes(" ")) ? [] : (names[0] || "").split("-").slice(0, -3);
  while (shared.length && !names.every(name => name.startsWith(shared.join("-") + "-"))) shared.pop();
  return name => set(el("div.lane", shared.length ? "…" + name.slice(shared.join("-").length + 1) : name), {title: name});
}

const isMoment = span => span.from === span.to;
const isCount = span => /^\d+$/.test(span.label);
const when = span => (span.approximate ? "about " : "") + duration(span.from) + (isMoment(span) ? "" : ` to ${duration(span.to)}`);

function place(node, span, scale, style) {
  node.classList.toggle("symptom", !!span.symptom);
  return set(node, {title: `${span.label}: ${when(span)}`},
    {left: percent(span.from / scale.end), width: isMoment(span) ? "" : percent((span.to - span.from) / scale.end), ...style});
}

// Spans that overlap in one lane are stacked.
function stateLane(spans, scale, shades) {
  const rowEnds = [], rowHeight = 24;
  const bars = spans.filter(span => !isMoment(span)).sort((a, b) => a.from - b.from).map(span => {
    const free = rowEnds.findIndex(end => end <= span.from), row = free < 0 ? rowEnds.length : free;
    rowEnds[row] = span.to;
    return place(el(`div.bar.shade${shades.indexOf(span.label) % 4}`, el("span", span.label)), span, scale, {top: `${3 + row * rowHeight}px`});
  });
  const moments = spans.filter(isMoment).map(span => place(el("div.moment", span.symptom ? "✕" : "◆"), span, scale, {top: `${rowEnds.length * rowHeight}px`}));
  return set(track(scale, bars, moments), {}, {height: `${6 + Math.max(1, rowEnds.length + (moments.length ? 0.6 : 0)) * rowHeight}px`});
}

function stepLane(spans, scale, most) {
  const steps = spans.map(span => place(el("div.step", el("span", span.label)), span, scale, {height: percent(0.9 * span.label / most)}));
  return set(track(scale, steps), {}, {height: "54px"});
}

// A gate is the time from the start to the moment that it passed.
const isGates = spans => groupBy(spans, span => span.lane).every(([, own]) => own.length === 1 && (isMoment(own[0]) || own[0].from === 0)) && spans.some(isMoment);
const gateBar = (span, scale) => set(el(span.symptom ? "div.gate.symptom" : "div.gate"), {}, {width: percent(span.to / scale.end)});
const gateText = span => (span.symptom ? "✕ " : "") + span.label;

function gateLane(span, scale) {
  const label = set(el("span.at", gateText(span)), {}, {left: percent(span.to / scale.end)});
  return set(track(scale, gateBar(span, scale), label), {}, {height: "19px"});
}

function legend(spans, shades) {
  const key = (sample, text) => el("span", sample, text);
  const labels = symptom => [...new Set(spans.filter(span => isMoment(span) && !!span.symptom === symptom).map(span => span.label))];
  const moments = (sign, names) => names.length > 0 && key(el(sign === "✕" ? "b.cross" : "b", sign), names.length > 3 ? `${names[0]}, and ${names.length - 1} more` : names.join(", "));
  return el("div.legend",
    shades.length <= 8 && shades.map((label, i) => key(el(`i.shade${i % 4}`), label)),
    spans.some(span => span.symptom && !isMoment(span)) && key(el("i.symptom"), spans.every(isCount) ? "more than expected" : "the symptom"),
    !spans.every(isCount) && [moments("✕", labels(true)), moments("◆", labels(false))]);
}

function timeChart(title, spans) {
  const scale = axis(spans), lanes = groupBy(spans, span => span.lane), name = shortener(lanes.map(([lane]) => lane));
  const steps = spans.every(isCount), gates = !steps && isGates(spans);
  const shades = steps ? [] : [...new Set(spans.filter(span => !span.symptom && !isMoment(span)).map(span => span.label))];
  const most = steps && Math.max(1, ...spans.map(span => +span.label));
  const draw = own => steps ? stepLane(own, scale, most) : gates ? gateLane(own[0], scale) : stateLane(own, scale, shades);
  if (steps) lanes.sort(([a], [b]) => a.localeCompare(b));
  // Lanes named "node / pod" are gathered under their node.
  const groups = groupBy(lanes, ([lane]) => lane.includes(" / ") && !gates ? lane.split(" / ")[0] : "");
  const rows = groups.map(([group, members]) => [group && [el("b.lane.group", group), el("div")],
    members.map(([lane, own]) => [name(group ? lane.slice(group.length + 3) : lane), draw(own)])]);
  return el("figure", el("figcaption", title),
    el(gates ? "div.chart.labelled" : "div.chart", rows, ruler(scale)),
    !gates && legend(spans, shades));
}

function gaugeChart(gauges) {
  const name = shortener(gauges.map(gauge => gauge.name)), shown = fraction => `${+(100 * fraction).toFixed(1)}%`;
  const end = Math.max(1, ...gauges.map(gauge => gauge.value));
  const row = gauge => {
    const over = gauge.value >= gauge.limit;
    return [name(gauge.name), el("div.gauge",
      set(el(over ? "div.fill.symptom" : "div.fill"), {}, {width: percent(gauge.value / end)}),
      set(el("div.limit"), {}, {left: percent(gauge.limit / end)}),
      set(el("span.at", shown(gauge.value) + (over ? " ▲" : "")), {}, {left: percent(Math.max(gauge.value, gauge.limit) / end)}))];
  };
  const limits = [...new Set(gauges.map(gauge => shown(gauge.limit)))].join(", ");
  return el("figure", el("figcaption", "Utilization against the threshold"), el("div.chart", gauges.map(row)),
    el("div.legend", el("span", el("b", "┃"), `threshold, ${limits}`), gauges.some(gauge => gauge.value >= gauge.limit) && el("span", el("b", "▲"), "at or over it")));
}

const chartsOf = result => groupBy(result.timeline, span => span.chart);

function pictures(result) {
  const all = [...chartsOf(result).map(([title, spans]) => timeChart(title, spans)), ...(result.gauges ? [gaugeChart(result.gauges)] : [])];
  return all.length > 0 && el("div.pictures", all);
}

// comparison sets the gates of several life cycles side by side, on one scale for each chart.
function comparison(results, heading) {
  const charts = results.flatMap(result => chartsOf(result).filter(([, spans]) => !spans.every(isCount) && isGates(spans)).map(([title, spans]) => ({title, spans, result})));
  return groupBy(charts, chart => chart.title).filter(([, cycles]) => cycles.length > 1).map(([title, cycles]) => {
    const all = cycles.flatMap(cycle => cycle.spans), scale = axis(all);
    const gate = span => span ? el("div.pair", el("div.room", gateBar(span, scale)), el("span", gateText(span))) : "–";
    return el("figure.comparison", el("figcaption", `${title}, side by side`), table(["", ...cycles.map(cycle => heading(cycle.result))],
      groupBy(all, span => span.lane).map(([lane]) => [lane, ...cycles.map(cycle => gate(cycle.spans.find(span => span.lane === lane)))])));
  });
}
