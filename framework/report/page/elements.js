const data = JSON.parse(document.getElementById("data").textContent);

// el("div.a.b", ...) is the only way that content reaches the page: strings become text, never markup.
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}

function set(node, properties, style) {
  Object.assign(node.style, style);
  return Object.assign(node, properties);
}

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items || []) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return [...groups];
}

function table(columns, rows) {
  return el("div.scroll", el("table.plain",
    el("thead", el("tr", (columns || []).map(column => el("th", column)))),
    el("tbody", (rows || []).map(row => el("tr", row.map(value => el("td", value)))))));
}

const percent = fraction => `${100 * fraction}%`;
const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
const spaced = word => word.replaceAll("-", " ");

function duration(seconds) {
  if (seconds < 120) return `${+seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min` + (whole % 60 ? ` ${whole % 60} s` : "");
}

// Every verdict has a sign and a word, so that colour never carries it alone.
const looks = new Map([
  ["reproduced", ["●", "bug"]], ["not-reproduced", ["✓", "good"]], ["inconclusive", ["?", "unsure"]], ["skipped", ["–", "quiet"]],
]);
const isNews = result => ["regression", "apparently-fixed", "not-fixed"].includes(result.outcome);

function look(result) {
  const [sign, tone] = looks.get(result.verdict) || looks.get("inconclusive");
  if (!isNews(result)) return {sign, tone};
  return result.outcome === "apparently-fixed" ? {sign: "★", tone: "fresh"} : {sign: "✕", tone: "alarm"};
}

function badge(result) {
  const {sign, tone} = look(result);
  return el(`span.badge.${tone}`, el("span.sign", sign), spaced(result.word));
}
