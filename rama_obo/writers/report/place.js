// The picture of an entry's place under one parent: the path from the root, siblings, and children that may move.

const PATH_SHOWN = 8;
const SIBLINGS_SHOWN = 6;
const MOST_SHOWN = 200; // of either, when unfolded

/** A shortest path from a root down to `node`. A new term with no parent chosen hangs under its best candidate. */
function pathTo(node, entry) {
  const chosen = chosenParents();
  const likely = (each) => (entryAt.get(each)?.candidates ?? []).slice(0, isNew(each) ? 1 : 0).map((best) => best.node);
  const step = (each) => (chosen(each).length ? chosen(each) : likely(each)).filter((next) => next !== entry.node);
  const reachedFrom = walk(node, step);
  const reached = [...reachedFrom.keys()];
  const path = [];
  let at = reached.find((each) => !step(each).length) ?? reached.at(-1);
  for (; at !== null; at = reachedFrom.get(at)) path.push(at);
  return path;
}

/** The parent's other children, those that share most words with the entry's label first. */
function siblingsUnder(parent, entry, leftOut) {
  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const words = new Set(wordsOf(entry.label));
  const added = entries.filter((other) => other.accepted.includes(parent)).map((other) => other.node);
  return [...new Set([...existingChildren[parent], ...added])]
    .filter((node) => node !== entry.node && !leftOut.includes(node))
    .map((node) => [node, wordsOf(nameOf(node)).filter((word) => words.has(word)).length])
    .sort((a, b) => b[1] - a[1])
    .map(([node]) => node);
}

const newTag = (node) => isNew(node) && el("span.tag", {}, "new");

function placePicture(entry, candidate) {
  const item = (content, below) => el("li", {}, content, below?.length && el("ul", {}, below));
  const term = (node, kind) => el(
    `button.node.${kind}`,
    { title: `${shortId(data.ids[node])}: click to try it as the parent`, onclick: () => show({ parent: node }) },
    nameOf(node), newTag(node),
  );
  const more = (number, noun) => el(
    "button.node.more", { disabled: view.unfolded, onclick: () => show({ unfolded: true }) }, `… ${count(number, noun)}`,
  );

  const children = candidate.children.map((child) => item(childToMove(entry, candidate, child)));
  const siblings = siblingsUnder(candidate.node, entry, candidate.children.map(([node]) => node));
  const shown = siblings.slice(0, view.unfolded ? MOST_SHOWN : SIBLINGS_SHOWN);
  const below = [item(el("span.node.self", {}, entry.label), children), ...shown.map((node) => item(term(node, "sibling")))];
  if (siblings.length > shown.length) below.push(item(more(siblings.length - shown.length, "more sibling")));

  const path = pathTo(candidate.node, entry);
  const folded = Math.max(0, path.length - (view.unfolded ? MOST_SHOWN : PATH_SHOWN) + 1);
  const kept = folded > 1 ? path.slice(folded + 1) : path.slice(1);
  const steps = [path[0], ...kept].map((node) => term(node, node === candidate.node ? "parent" : "ancestor"));
  if (folded > 1) steps.splice(1, 0, more(folded, "level"));
  return el("ul.tree", {}, steps.reduceRight((inner, step) => [item(step, inner)], below));
}

function childToMove(entry, candidate, [node, percent, imported]) {
  const parents = entry.accepted.includes(candidate.node) ? entry.accepted : [candidate.node];
  const box = el("input", {
    type: "checkbox",
    id: `move-${node}`,
    checked: entry.moved.includes(node),
    disabled: imported || isBarred(entry),
    onchange: () => decide(parents, toggled(entry.moved, node)),
  });
  const remark = imported ? "imported, never moved" : "move here?";
  return el("label.node.child", { title: data.ids[node] }, box, nameOf(node), el("small", {}, `${remark} ${percentText(percent)}`));
}
