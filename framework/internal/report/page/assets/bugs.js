const noComponent = "no component";

const bugs = groupBy(data.cells, cell => cell.bug).sort(([a], [b]) => a.localeCompare(b)).map(([name, cells]) => {
  const bug = {trackers: [], backports: [], ...data.bugs[name], name, cells};
  bug.component ||= noComponent;
  bug.text = [name, bug.title, bug.component, ...[...bug.trackers, ...bug.backports.flat()].map(link => link.text)]
    .join(" ").toLowerCase();
  for (const cell of cells) cell.about = bug;
  return bug;
});

// A component of which nothing ran comes last.
const idle = own => own.every(bug => bug.cells.every(cell => !ran(cell.current[0])));
const components = groupBy(bugs, bug => bug.component).sort(([a, ofA], [b, ofB]) =>
  idle(ofA) - idle(ofB) || (a === noComponent) - (b === noComponent) || a.localeCompare(b));

// A tracker's URL is searched for by its key.
const matches = (bug, {component, search}) => (!component || bug.component === component) &&
  search.toLowerCase().split(/\s+/).every(word => bug.text.includes(word.replace(/^https?:.*\/browse\//, "")));

const anchor = ({text, url}) => url ? outLink(text, url) : text;

function bugLinks({trackers, fix, backports, spec}) {
  const backport = ([commit, tracker]) => [anchor(commit), tracker && [" (", anchor(tracker), ")"]];
  return el("small.links", joined(" · ", [
    ...trackers.map(anchor), fix && anchor({...fix, text: `fix ${fix.text}`}),
    spec && (spec.url ? outLink("spec", spec.url) : `spec in ${spec.text}`),
  ]), backports.length > 0 && el("div", "Backports: ", joined(", ", backports.map(backport))));
}
