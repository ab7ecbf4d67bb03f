// What the decisions come to in the patch. This is placement/settling.py, and a test holds the two together.

const LEFT_OUT = { parents: [], moves: [] };

const sameNodes = (a, b) => a.length === b.length && a.every((node) => b.includes(node));
const same = (a, b) => (a && b ? sameNodes(a.parents, b.parents) && sameNodes(a.moves, b.moves) : a === b);
const isLeftOut = (entry) => same(entry.decision, LEFT_OUT);

const standsForTwin = (row) => row?.status === "duplicate" && !(row.decision ?? row.proposal).parents.length;
const standIn = (node) => (standsForTwin(entryAt.get(node)) ? entryAt.get(node).twin : node);

/** The decision, or else the proposal. As a parent, a duplicate stands for its twin unless it is added after all. */
function wanted(entry) {
  const own = entry.decision ?? entry.proposal;
  return own.parents.every((node) => standIn(node) === node) ? own : { ...own, parents: [...new Set(own.parents.map(standIn))] };
}

/** The [child, parent] pairs that are wanted for an entry. */
function edgesOf(entry) {
  const { parents, moves } = wanted(entry);
  return [...parents.map((parent) => [entry.node, parent]), ...moves.map((child) => [child, entry.node])];
}

/** A function from a node to its parents, in the ontology with the edges that are wanted for some entries. */
function parentsWith(isCounted = () => true) {
  const movers = grouped(entries.filter((entry) => wanted(entry).moves.length).flatMap(
    (entry) => wanted(entry).moves.map((child) => [child, entry]),
  ));
  return (node) => [
    ...(entryAt.has(node) && isCounted(entryAt.get(node)) ? wanted(entryAt.get(node)).parents : []),
    ...movers(node).filter(isCounted).map((entry) => entry.node),
    ...(data.parents[node] ?? []),
  ];
}

/** The first of some entries whose wanted edges close a cycle. */
function onCycle(some) {
  const parentsOf = parentsWith();
  return some.find((entry) => edgesOf(entry).some(([child, parent]) => walk([parent], parentsOf).has(child)));
}

function settle() {
  const needed = (entry) => {
    const { parents } = wanted(entry);
    const named = parents.length && !entry.existing ? entry.needs.map((index) => entries[index]) : [];
    return [...parents.filter(isNew).map((node) => entryAt.get(node)), ...named];
  };
  const dependants = grouped(entries.flatMap((entry) => needed(entry).map((other) => [other, entry])));
  const absent = walk(entries.filter((entry) => !entry.existing && !wanted(entry).parents.length), dependants);
  const parentsOf = parentsWith((entry) => !absent.has(entry));
  const isImplied = (child, parent) => {
    const others = parentsOf(child).filter((other) => other !== parent);
    if (data.parents[child]?.includes(parent)) return true;
    return others.length && (parent === data.root || walk(others, parentsOf).has(parent));
  };
  /** What the patch holds of an entry. */
  const accepted = (entry) => (absent.has(entry) ? LEFT_OUT : {
    parents: wanted(entry).parents.filter((parent) => !isImplied(entry.node, parent)),
    moves: wanted(entry).moves.filter((child) => !isImplied(child, entry.node)),
  });
  return {
    accepted,
    isPatched: (entry) => (entry.existing ? accepted(entry).parents.length > 0 : !absent.has(entry)),
    waitsFor: (entry) => [...new Set(needed(entry))].filter((other) => absent.has(other)),
    waitingOn: (entry) => (absent.has(entry) ? [...walk([entry], dependants).keys()].slice(1) : []),
  };
}

/** Those of a moved child's parents that it keeps, since the entry is not below them. As `outgrown` in patch.py. */
function keptParents(child, entry) {
  const step = (node) => [...(entryAt.has(node) ? wanted(entryAt.get(node)).parents : []), ...(data.parents[node] ?? [])];
  const above = walk([entry.node], step);
  return data.parents[child].filter((parent) => !above.has(parent));
}
