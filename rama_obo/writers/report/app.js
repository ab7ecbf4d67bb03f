// What is in view, the keyboard, and start-up.

const view = { entry: undefined, parent: undefined, unfolded: false };

function show(change) {
  Object.assign(view, change);
  const focused = document.activeElement.id;
  byId("detail").replaceChildren(detailPane(view.entry));
  if (focused && focused !== "other") byId(focused)?.focus({ preventScroll: true });
  const chosen = entries.filter((entry) => entry.accepted.length).length;
  const tally = `${chosen.toLocaleString("en")} of ${entries.length.toLocaleString("en")} have a parent`;
  byId("tally").replaceChildren(withShare(el("span.bar"), (100 * chosen) / entries.length), tally);
  drawList();
}

function showEntry(entry) {
  scrollListTo(entry);
  show({ entry, parent: entry && leadingParents(entry)[0], unfolded: false });
  byId("detail").scrollTop = 0;
}

/** Choose for the entry in view. Returns whether the choice stands. */
function decide(accepted, moved = view.entry.moved, parent = view.parent) {
  const stands = choose(view.entry, accepted, moved);
  show({ parent });
  return stands;
}

const neighbour = (items, index, step) => items[Math.max(0, Math.min(items.length - 1, index + step))];
const stepEntry = (step) => showEntry(neighbour(listed, listed.indexOf(view.entry), step));

function stepCandidate(step) {
  const nodes = optionsOf(view.entry).map(({ node }) => node);
  show({ parent: neighbour(nodes, nodes.indexOf(view.parent), step) });
  document.querySelector(".card[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

/** Enter keeps parents that are chosen already, and passes a duplicate by: adding one takes a deliberate key. */
function chooseAndGoOn() {
  const { entry, parent } = view;
  const settled = parent === undefined || entry.accepted.includes(parent) || entry.status === "duplicate" || isBarred(entry);
  if (settled || decide([parent])) stepEntry(1);
}

function chooseNumber(number) {
  const option = optionsOf(view.entry)[number - 1];
  if (option) decide([option.node], view.entry.moved, option.node);
}

const PAGE_KEYS = { "/": () => byId("search").select(), s: save, u: () => showEntry(undo() ?? view.entry) };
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
  a: () => view.parent !== undefined && decide(toggled(view.entry.accepted, view.parent)),
  p: () => byId("other")?.focus(),
  0: () => decide([]),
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

const restored = await restore(); // before any input, so that no earlier choice is written over
addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("resize", drawList);
byId("list").onscroll = drawList;
byId("save").onclick = save;
byId("search").oninput = ({ target }) => applyFilter({ words: target.value.toLowerCase().split(/\s+/).filter(Boolean) });
byId("open-only").onchange = ({ target }) => applyFilter({ openOnly: target.checked });
byId("filters").append(...["all", ...STATUSES].map(filterButton));
byId("filters").onclick = (event) => event.detail && byId("list").focus(); // after a mouse click, Enter chooses again

const subject = `${count(entries.length, "term")} for ${data.ontology || "the ontology"}`;
byId("subject").textContent = subject + (data.rough ? " · the ontology is small, so confidences are rough" : "");
document.title = `${subject} · rama-obo`;
if (restored) toast(`Restored your earlier choices for ${count(restored, "term")}.`);
applyFilter({});
