const home = overview(), opened = el("div.opened");
let opener, revealAgain;

// Spyglass fits its frame to the content a moment later, which moves what was just scrolled to.
function reveal(node, block) {
  node.focus({preventScroll: true});
  node.scrollIntoView({block});
  revealAgain = framed && (() => node.scrollIntoView({block}));
}

function route(address) {
  const wasOpen = opened.hasChildNodes();
  home.node.hidden = address.startsWith("#result/");
  if (home.node.hidden) {
    const back = linkTo(addressOfFilter(home.filter()), "a.back", "← All results"), mark = markAt(address);
    opened.replaceChildren(back, mark ? resultPage(mark) : el("p.panel.missing", "This page has no such result."));
    reveal(back, "start");
    return;
  }
  opened.replaceChildren();
  home.show(filterAt(address));
  if (wasOpen) reveal(opener?.offsetParent ? opener : home.node.querySelector("select"), "center");
}

function go(address, from) {
  if (home.node.contains(from)) opener = from;
  if (address !== host.location.hash) record("pushState", address);
  route(address);
}

document.getElementById("page").replaceChildren(masthead(), home.node, opened);
history.scrollRestoration = "manual";
route(host.location.hash);
host.addEventListener("popstate", () => route(host.location.hash));
for (const input of ["pointerdown", "keydown", "wheel"]) addEventListener(input, () => { revealAgain = null; });
addEventListener("resize", () => {
  fitMatrices();
  if (revealAgain) revealAgain();
  revealAgain = null;
});
