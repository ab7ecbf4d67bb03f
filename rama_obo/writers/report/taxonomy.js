// What data.py wrote. A node is the number of a term; an entry is one of the table's terms.
// A decision is {parents, moves}, both lists of nodes. An entry's own is null until the curator makes one.

const data = JSON.parse(byId("data").textContent);
const entries = data.entries;
const entryAt = new Map(entries.map((entry) => [entry.node, entry]));
const obsolete = new Set(data.obsolete);
const imported = new Set(data.imported);
const unimported = new Map(data.unimported); // the terms of references, with the names of those

const nameOf = (node) => data.labels[node] || data.ids[node];
const isNew = (node) => entryAt.has(node) && !entryAt.get(node).existing;
const isBarred = (entry) => entry.node === null;
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const shortId = (id) => id.replace(/^http:\/\/purl\.obolibrary\.org\/obo\/(TEMP)_/, "$1:");

for (const entry of entries) {
  entry.candidates = entry.candidates.map(([node, percent, note, reasons, attention, children, judgesReason]) => (
    { node, percent, note, reasons, attention, children: new Map(children), judgesReason }
  ));
}

/** A function from a key to the values that the [key, value] pairs give it. */
function grouped(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) groups.get(key)?.push(value) ?? groups.set(key, [value]);
  return (key) => groups.get(key) ?? [];
}

const existingChildren = grouped(data.parents.flatMap((parents, node) => parents.map((parent) => [parent, node])));

/** Everything that `step` leads to from `starts`, nearest first, each with what it was reached from. */
function walk(starts, step) {
  const reachedFrom = new Map(starts.map((start) => [start, null]));
  for (const node of reachedFrom.keys()) {
    for (const next of step(node)) if (!reachedFrom.has(next)) reachedFrom.set(next, node);
  }
  return reachedFrom;
}
