// The picture of an entry's place under one parent: the path from the root, siblings, and children that may move.

const PATH_SHOWN = 8;
const SIBLINGS_SHOWN = 6;
const LIKELY = 50; // percent, as MOVE_FROM in suggestions.py
const MOST_SHOWN = 200; // of either, when unfolded

/** A shortest path from a root down to `node`. A new term with no parent chosen hangs under its best candidate. */
function pathTo(node, entry) {
  const chosen = parentsWith();
  const likely = (each) => (entryAt.get(each)?.candidates ?? []).slice(0, isNew(each) ? 1 : 0).map((best) => best.node);
  const step = (each) => (chosen(each).length ? chosen(each) : likely(each))
    .filter((next) => next !== entry.node && next !== data.root);
  const reachedFrom = walk([node], step);
  const reached = [...reachedFrom.keys()];
  const path = [];
  let at = reached.find((each) => !step(each).length) ?? reached.at(-1);
  for (; at !== null; at = reachedFrom.get(at)) path.push(at);
  return path;
}

const newChildren = (node) => entries.filter((other) => wanted(other).parents.includes(node)).map((other) => other.node);
const isMovable = (node) => isNew(node) || !imported.has(node);

/** The would-be siblings: first those that the model offers as children, then by the words that they share with the entry. */
function siblingsUnder({ node: parent, children: offered }, entry) {
  const words = new Set(wordsOf(entry.label));
  return [...new Set([...offered.keys(), ...existingChildren(parent), ...newChildren(parent)])]
    .map((node) => [node, offered.get(node) ?? -1, wordsOf(nameOf(node)).filter((word) => words.has(word)).length])
    .sort((a, b) => b[1] - a[1] || b[2] - a[2])
    .map(([node]) => node);
}

const newTag = (node) => (isNew(node) || unimported.has(node)) && el("span.tag", {}, isNew(node) ? "new" : "to import");

function placePicture(entry, candidate) {
  const item = (content, below) => el("li", {}, content, below?.length && el("ul", {}, below));
  const term = (node, kind) => el(
    `button.node.${kind}`,
    { title: `${shortId(data.ids[node])}: click to try it as the parent`, onclick: () => tryParent(node) },
    nameOf(node), newTag(node),
  );
  const more = (number, noun) => el(
    "button.node.more", { disabled: view.unfolded, onclick: () => show({ unfolded: true }) }, `… ${count(number, noun)}`,
  );

  const isUnder = new Set(isBarred(entry) ? [] : [...wanted(entry).moves, ...newChildren(entry.node)]);
  const movable = (node) => item(el("div.movable", {},
    moveBox(node, entry, isUnder.has(node)), term(node, "sibling"), moveRemark(node, entry, candidate),
  ));
  const siblings = siblingsUnder(candidate, entry).filter((node) => node !== entry.node && !isUnder.has(node));
  const most = view.unfolded ? MOST_SHOWN : Math.max(SIBLINGS_SHOWN, candidate.children.size);
  const children = [...isUnder].slice(0, most).map(movable);
  if (isUnder.size > most) children.push(item(more(isUnder.size - most, "more term")));
  const shown = siblings.slice(0, most);
  const below = [item(el("span.node.self", {}, entry.label), children), ...shown.map(movable)];
  if (siblings.length > shown.length) below.push(item(more(siblings.length - shown.length, "more sibling")));

  const path = pathTo(candidate.node, entry);
  const folded = Math.max(0, path.length - (view.unfolded ? MOST_SHOWN : PATH_SHOWN) + 1);
  const kept = folded > 1 ? path.slice(folded + 1) : path.slice(1);
  const steps = [path[0], ...kept].map((node) => term(node, node === candidate.node ? "parent" : "ancestor"));
  if (folded > 1) steps.splice(1, 0, more(folded, "level"));
  return el("ul.tree", {}, steps.reduceRight((inner, step) => [item(step, inner)], below));
}

function moveBox(node, entry, checked) {
  const ariaLabel = `Move ${nameOf(node)} under ${entry.label}`;
  const disabled = isBarred(entry) || !isMovable(node);
  const title = isMovable(node) ? ariaLabel : "Imported terms never move";
  const onchange = () => toggleChild(node);
  return el("input", { type: "checkbox", id: `move-${node}`, ariaLabel, title, checked, disabled, onchange });
}

function moveRemark(node, entry, candidate) {
  const percent = candidate.children.get(node);
  if (wanted(entry).moves.includes(node)) {
    const kept = keptParents(node, entry);
    const left = data.parents[node].filter((parent) => parent !== candidate.node);
    if (kept.length) return el("small.likely", {}, `also stays under ${someOf(kept.map(nameOf))}`);
    return left.length && el("small", {}, `leaves ${someOf(left.map(nameOf))}`);
  }
  const advice = !isMovable(node) ? "imported, never moved " : percent >= LIKELY ? "move it? " : "";
  const title = "The chance that it belongs under this term";
  return percent !== undefined && el(`small.${percent >= LIKELY ? "likely" : ""}`, { title }, advice + percentText(percent));
}
