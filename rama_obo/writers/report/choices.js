// Making decisions, and taking them back.

const undoSteps = [];

const toggled = (nodes, node) => (nodes.includes(node) ? nodes.filter((each) => each !== node) : [...nodes, node]);

/** Put [entry, decision] pairs in force, and return the pairs that would undo that. */
function swap(changes) {
  const before = changes.map(([entry]) => [entry, entry.decision]);
  for (const [entry, decision] of changes) entry.decision = decision;
  return before;
}

/** Make all of the changes, or none if they close a cycle. Returns whether they stand. */
function choose(changes, steps = undoSteps) {
  const real = changes.filter(([entry, decision]) => !same(entry.decision, decision));
  const changed = real.map(([entry]) => entry);
  if (real.some(([entry, decision]) => isBarred(entry) && decision?.parents.length)) {
    toast("This row can never enter a patch. Correct its ID in the term table.");
    return false;
  }
  const before = swap(real);
  const culprit = onCycle(changed);
  if (culprit) {
    swap(before);
    toast(`That would close a cycle: “${culprit.label}” would lie below itself. First change the terms that are under it.`);
    return false;
  }
  if (real.length) steps.push(before);
  remember(changed);
  return true;
}

/** Take back the last choice, and return its entry. */
function undo() {
  const before = undoSteps.pop() ?? [];
  choose(before, []);
  return before[0]?.[0];
}

const sharingBest = grouped(entries.map((entry) => [entry.candidates[0]?.node, entry]));

/** The first and last word of its label, and the word that its definition starts with. */
function wordingOf(entry) {
  const label = wordsOf(entry.label);
  return [label[0], label.at(-1), wordsOf(entry.definition.slice(0, 40)).find((word) => !/^(an?|any|the)$/.test(word))];
}

/** The other terms with the same best candidate that nobody has spoken for: those worded alike, if there are any. */
function familyOf(entry, parents) {
  if (!entry.candidates.length || entry.status === "duplicate" || isBarred(entry)) return [];
  const isSpokenFor = (other) => other.decision || other.given || other.holds.length || other.existing || isBarred(other);
  const free = sharingBest(entry.candidates[0].node).filter((other) => other !== entry && !isSpokenFor(other));
  const above = free.length && walk(parents, parentsWith());
  const possible = free.filter((other) => !above.has(other.node));
  const wording = wordingOf(entry);
  const alike = possible.filter((other) => wordingOf(other).some((word, place) => word && word === wording[place]));
  return alike.length ? alike : possible;
}

/** The change that puts a term under the entry, or takes it out again. A new term trades `parent` for the entry. */
function moving(node, entry, parent) {
  const own = wanted(entry);
  const parents = own.parents.length || entry.existing ? own.parents : [parent];
  if (!isNew(node)) return [[entry, { parents, moves: toggled(own.moves, node) }]];
  const other = wanted(entryAt.get(node));
  const [from, to] = other.parents.includes(entry.node) ? [entry.node, parent] : [parent, entry.node];
  const theirs = [...new Set([...other.parents.filter((each) => each !== from), to])];
  return [[entry, { ...own, parents }], [entryAt.get(node), { ...other, parents: theirs }]];
}
