// What is in view, the keyboard, and start-up.

// `parent` is the candidate in view, and `isPicked` says that the curator turned to it.
const view = { entry: undefined, parent: undefined, isPicked: false, unfolded: false, outcome: undefined };

function show(change) {
  Object.assign(view, change);
  const focused = document.activeElement;
  byId("detail").replaceChildren(detailPane(view.entry));
  if (focused.type === "checkbox") byId(focused.id)?.focus({ preventScroll: true });
  drawList();
}

/** After decisions have changed. */
function showAnew(change) {
  view.outcome = settle();
  drawHeader(view.outcome);
  show({ isPicked: false, ...change });
}

const tryParent = (parent) => show({ parent, isPicked: true });

function showEntry(entry) {
  scrollListTo(entry);
  show({ entry, parent: entry && leadingParents(entry)[0], isPicked: false, unfolded: false });
  byId("detail").scrollTop = 0;
  keep([["view", { key: entry?.key, filter }]]);
}

/** Returns whether the changes stand. */
function decide(changes, parent = view.parent) {
  const stands = choose(changes);
  showAnew({ parent });
  return stands;
}

/** Moves outlast a change of parent. With no parent left, a term for which none was proposed is undecided again. */
function setParents(parents, inView) {
  const decision = { parents, moves: wanted(view.entry).moves };
  return decide([[view.entry, same(decision, LEFT_OUT) && same(view.entry.proposal, LEFT_OUT) ? null : decision]], inView);
}

const toggleParent = (node) => setParents(toggled(wanted(view.entry).parents, node), node);
const toggleChild = (node) => decide(moving(node, view.entry, view.parent));
const reset = () => decide([[view.entry, null]]) && showEntry(view.entry);

function leaveOut() {
  const { moves } = wanted(view.entry);
  if (decide([[view.entry, LEFT_OUT]]) && moves.length) toast(`No longer moved: ${someOf(moves.map(nameOf))}. Press u to undo.`);
}

/** What Enter would choose: the candidate in view, with any parents that stand beside it. */
function parentsInView() {
  const { parents } = wanted(view.entry);
  if (isLeftOut(view.entry) && !view.isPicked) return [];
  return view.parent === undefined || parents.includes(view.parent) ? parents : [view.parent];
}

/** Enter passes by a duplicate and a term that was left out: adding one takes a deliberate key. */
function chooseAndGoOn() {
  const parents = view.entry.status === "duplicate" || isBarred(view.entry) ? [] : parentsInView();
  if (!parents.length || setParents(parents)) stepEntry(1);
}

function chooseForFamily() {
  const parents = parentsInView();
  const family = familyOf(view.entry, parents);
  if (!family.length) return toast("No other undecided term has the same best candidate.");
  const changes = [view.entry, ...family].map((entry) => [entry, parents.length ? { ...wanted(entry), parents } : LEFT_OUT]);
  if (decide(changes)) toast(`Also decided: ${someOf(family.map(({ label }) => label))}. Press u to undo.`);
}

function chooseNumber(number) {
  const option = optionsOf(view.entry)[number - 1];
  if (option) setParents([option.node], option.node);
}

function undoAndShow() {
  const entry = undo();
  showAnew();
  showEntry(entry ?? view.entry);
}

const neighbour = (items, index, step) => items[Math.max(0, Math.min(items.length - 1, index + step))];
const stepEntry = (step) => showEntry(neighbour(listed, listed.indexOf(view.entry), step));

function stepCandidate(step) {
  const nodes = optionsOf(view.entry).map(({ node }) => node);
  tryParent(neighbour(nodes, nodes.indexOf(view.parent), step));
  document.querySelector(".card[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

const PAGE_KEYS = { "/": () => byId("search").select(), s: save, u: undoAndShow };
const ENTRY_KEYS = {
  ArrowDown: () => stepEntry(1),
  ArrowUp: () => stepEntry(-1),
  j: () => stepEntry(1),
  k: () => stepEntry(-1),
  Home: () => stepEntry(-Infinity),
  End: () => stepEntry(Infinity),
  ArrowRight: () => stepCandidate(1),
  ArrowLeft: () => stepCandidate(-1),
  Enter: chooseAndGoOn,
  a: () => view.parent !== undefined && toggleParent(view.parent),
  f: chooseForFamily,
  m: () => byId("mover")?.focus(),
  p: () => byId("other")?.focus(),
  r: reset,
  0: leaveOut,
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((number) => [number, () => chooseNumber(number)])),
};

function actionFor({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return key === "s" && !altKey && save;
  if (target.type === "search") {
    const leaves = key === "Escape" || (target.id === "search" && (key === "Enter" || key === "ArrowDown"));
    return leaves && (() => byId("list").focus());
  }
  if (key === "Enter" && target.tagName === "BUTTON") return false;
  return PAGE_KEYS[key] ?? (view.entry && ENTRY_KEYS[key]);
}

const remembered = await recall(); // before any input, so that no earlier choice is written over
const lastView = remembered.get("view");
remembered.delete("view");
const restored = restore(remembered);
listenToTabs(showAnew);

onkeydown = (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
};
onbeforeunload = (event) => void (entries.some(isUnsaved) && event.preventDefault());
onresize = byId("list").onscroll = drawList;
byId("save").onclick = save;
byId("search").oninput = ({ target }) => applyFilter({ query: target.value });
byId("open-only").onchange = ({ target }) => applyFilter({ openOnly: target.checked });
byId("filters").append(...["all", ...STATUSES].map(filterButton));
for (const id of ["filters", "save"]) byId(id).addEventListener("click", () => byId("list").focus()); // so Enter chooses again

const subject = `${count(entries.length, "term")} for ${data.ontology || "the ontology"}`;
byId("subject").textContent = subject + (data.rough ? " · the ontology is small, so confidences are rough" : "");
document.title = `${subject} · rama-obo`;
if (restored) toast(`Restored your earlier choices for ${count(restored, "term")}.`);
if (lapsed.size) noteLapsed();
Object.assign(view, { outcome: settle(), entry: entryWith.get(lastView?.key) });
restoreFilter(lastView?.filter);
drawHeader(view.outcome);
