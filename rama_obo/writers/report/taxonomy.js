// What data.py wrote. A node is the number of a term; an entry is one of the table's terms.

const data = JSON.parse(byId("data").textContent);
const entries = data.entries;
const entryAt = new Map(entries.map((entry) => [entry.node, entry]));
const obsolete = new Set(data.obsolete);

const nameOf = (node) => data.labels[node] || data.ids[node];
const isNew = (node) => entryAt.has(node) && !entryAt.get(node).existing;
const isBarred = (entry) => entry.node === null;
const shortId = (id) => id.replace(/^http:\/\/purl\.obolibrary\.org\/obo\/(TEMP)_/, "$1:");

for (const entry of entries) {
  entry.candidates = entry.candidates.map(([node, percent, note, reasons, attention, children]) => (
    { node, percent, note, reasons, attention, children }
  ));
}

const existingChildren = data.ids.map(() => []);
data.parents.forEach((parents, node) => parents.forEach((parent) => existingChildren[parent].push(node)));

/** Every node that `step` leads to, nearest first, each with the node that it was reached from. */
function walk(start, step) {
  const reachedFrom = new Map([[start, null]]);
  for (const node of reachedFrom.keys()) {
    for (const next of step(node)) if (!reachedFrom.has(next)) reachedFrom.set(next, node);
  }
  return reachedFrom;
}

let searchable;
/** Terms that can be a parent and hold every word of the query, shortest label first. */
function findParents(query, most) {
  searchable ??= data.ids.map((id, node) => `${data.labels[node]} ${id}`.toLowerCase());
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const usable = (node) => !obsolete.has(node) && entryAt.get(node)?.status !== "duplicate";
  return [...searchable.keys()]
    .filter((node) => words.length && words.every((word) => searchable[node].includes(word)) && usable(node))
    .sort((a, b) => nameOf(a).length - nameOf(b).length)
    .slice(0, most);
}
