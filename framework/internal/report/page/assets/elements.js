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

const dotted = (...parts) => parts.filter(Boolean).join(" · ");

// fold draws its content when it is first opened, so that a long history stays quick.
function fold(summary, draw) {
  const node = el("details.more", el("summary", summary));
  node.addEventListener("toggle", () => node.append(el("div", draw())), {once: true});
  return node;
}

// firstFew draws some items, and folds the rest away in batches.
function firstFew(items, shown, noun, draw) {
  const rest = items.slice(shown);
  return [draw(items.slice(0, shown)),
    rest.length > 0 && fold(`${rest.length} more ${noun}`, () => firstFew(rest, 500, noun, draw))];
}

const outLink = (text, href) => set(el("a", text), {href, target: "_blank", rel: "noopener"});

// joined puts a separator between nodes.
const joined = (separator, parts) => parts.filter(Boolean).flatMap((part, i) => i ? [separator, part] : [part]);

// A copy event also works where the clipboard's own interface is withheld, as on plain HTTP.
function copyButton(label, text) {
  const said = set(el("span.dim.said"), {role: "status"});
  return el("span", set(el("button.copy", label), {onclick() {
    let copied = false;
    const fill = event => {
      event.clipboardData.setData("text/plain", text());
      event.preventDefault();
      copied = true;
    };
    document.addEventListener("copy", fill);
    document.execCommand("copy");
    document.removeEventListener("copy", fill);
    said.textContent = copied ? "Copied" : text();
    if (!copied) getSelection().selectAllChildren(said);
  }, onblur() { if (said.textContent === "Copied") said.textContent = ""; }}), " ", said);
}
