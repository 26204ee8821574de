// In Spyglass the page is a frame with no URL of its own, so an address that can be shared is the job page's.
const framed = location.protocol === "about:";
const host = (() => {
  try {
    return framed && top.location.href ? top : window;
  } catch {
    return window; // The frame's host is of another origin.
  }
})();

// An address is the same on a run's own page and on any that merges it.
const addressOf = mark =>
  "#result/" + [mark.run.key, mark.cell.bug, mark.cell.case, mark.name, mark.release, mark.repeat]
    .filter(part => part !== undefined).map(encodeURIComponent).join("/");

function markAt(address) {
  const [, , bug, name] = address.split("/");
  return data.cells.filter(cell => encodeURIComponent(cell.bug) === bug && encodeURIComponent(cell.case) === name)
    .flatMap(cell => cell.marks).find(mark => addressOf(mark) === address);
}

let opener;

// Following the href would load the host into Spyglass's frame, so a plain click sets the fragment instead.
function linkTo(address, selector, ...content) {
  return set(el(selector, content), {href: host.location.href.split("#")[0] + address, onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (home.contains(this)) opener = this;
    location.hash = address;
  }});
}

const link = (mark, selector, ...content) => linkTo(addressOf(mark), selector, content);

const home = overview(), opened = el("div.opened");
let revealAgain;

// Spyglass fits its frame to the content a moment later, which moves what was just scrolled to.
function reveal(node, block) {
  node.focus({preventScroll: true});
  node.scrollIntoView({block});
  revealAgain = framed && (() => node.scrollIntoView({block}));
}

function route(event) {
  const address = location.hash || host.location.hash, wanted = address.startsWith("#result/");
  if (!wanted && !opened.hasChildNodes()) return;
  home.hidden = wanted;
  if (wanted) {
    const back = linkTo("#matrix", "a.back", "← All results"), mark = markAt(address);
    opened.replaceChildren(back, mark ? resultPage(mark) : el("p.panel.missing", "This page has no such result."));
    reveal(back, "start");
  } else {
    opened.replaceChildren();
    fitMatrix();
    if (event) reveal(opener || home.querySelector(".cell"), "center");
  }
}

document.getElementById("page").replaceChildren(masthead(), home, opened);
history.scrollRestoration = "manual";
fitMatrix();
route();
addEventListener("hashchange", route);
if (host !== window) {
  host.addEventListener("hashchange", event => location.hash ? location.replace("about:srcdoc#") : route(event));
}
for (const input of ["pointerdown", "keydown", "wheel"]) addEventListener(input, () => { revealAgain = null; });
addEventListener("resize", () => {
  fitMatrix();
  if (revealAgain) revealAgain();
  revealAgain = null;
});
