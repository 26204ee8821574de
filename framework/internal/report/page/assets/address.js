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

// A filter has a component and a search, either of which may be empty.
function addressOfFilter(filter) {
  const query = String(new URLSearchParams(Object.entries(filter).filter(([, value]) => value)));
  return "#bugs" + (query && "?" + query);
}

function filterAt(address) {
  const query = new URLSearchParams(address.startsWith("#bugs?") ? address.slice(6) : "");
  return {component: query.get("component") || "", search: query.get("search") || ""};
}

const urlOf = address => host.location.href.split("#")[0] + address;

// record writes to the history that the reader sees, which in a frame is the host's.
function record(method, address) {
  try {
    host.history[method](null, "", urlOf(address));
  } catch {
    // A browser may refuse, as Safari does with many in a row. The page goes on under the old address.
  }
}

// Following the href would load the host into Spyglass's frame, so a plain click is handled here.
function linkTo(address, selector, ...content) {
  return set(el(selector, content), {href: urlOf(address), onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(address, this);
  }});
}

const link = (mark, selector, ...content) => linkTo(addressOf(mark), selector, content);
