// The list of entries and its filters. Only the rows in sight are in the page, so its length costs nothing.

const ROW_HEIGHT = 54; // as .row in style.css
const STATUSES = ["duplicate", "review", "confident"];

const urgency = (entry) => 2 * STATUSES.indexOf(entry.status) + (entry.notes.length ? 0 : 1);
const ordered = [...entries].sort((a, b) => urgency(a) - urgency(b));
const filter = { status: "all", query: "", openOnly: false };
let listed = ordered;

const isOpen = (entry) => !entry.decision && !entry.proposal.parents.length;

function passes(entry, words) {
  if (filter.status !== "all" && entry.status !== filter.status) return false;
  if (filter.openOnly && !isOpen(entry)) return false;
  if (!words.length) return true;
  const parents = leadingParents(entry).flatMap((node) => [data.labels[node], data.ids[node]]);
  const text = [entry.label, shortId(entry.id), entry.definition, ...entry.synonyms, ...parents].join("\n").toLowerCase();
  return words.every((word) => text.includes(word));
}

function leadingParents(entry) {
  const { parents } = wanted(entry);
  return parents.length ? parents : entry.candidates.slice(0, 1).map(({ node }) => node);
}

/** Where an entry stands with the patch: a class for its style, and a few words. */
function standing(entry) {
  const { parents, moves } = view.outcome.accepted(entry);
  const waitsFor = view.outcome.waitsFor(entry);
  if (parents.length) return ["chosen", parents.map(nameOf).join(", ")];
  if (moves.length) return ["chosen", `${count(moves.length, "child", "children")} moved`];
  if (waitsFor.length) return ["waits", `waits for ${waitsFor.map(({ label }) => label).join(", ")}`];
  if (wanted(entry).parents.length) return ["out", "is there already"];
  if (entry.decision) return ["out", isLeftOut(entry) ? "left out" : "no parent chosen"];
  if (entry.status === "duplicate") return ["open", "exists already"];
  if (isBarred(entry)) return ["open", "its ID cannot be used"];
  const guesses = leadingParents(entry).map((node) => `${nameOf(node)}?`);
  return ["open", (entry.holds.length ? ["held", ...guesses] : guesses).join(" · ")];
}

function listRow(entry, index) {
  const parents = leadingParents(entry);
  const percent = entry.candidates.find(({ node }) => node === parents[0])?.percent;
  const [state, words] = standing(entry);
  const properties = {
    id: `row-${index}`,
    role: "option",
    ariaSelected: String(entry === view.entry),
    ariaPosInSet: index + 1,
    ariaSetSize: listed.length,
    onclick: () => showEntry(entry),
  };
  const row = el(`div.row.${entry.status}.${state}`, properties,
    el("span.dot", { role: "img", ariaLabel: entry.status, title: entry.status }),
    el("span.label", {}, entry.label),
    el("span.flag", {}, entry.decision
      ? el("small", {}, "decided")
      : entry.notes.length && el("span", { title: entry.notes[0][0] }, "!")),
    el("span.under", {}, state === "chosen" && "✓ ", words),
    el("span.percent", {}, percent !== undefined && entry.status !== "duplicate" && percentText(percent)),
  );
  row.style.top = `${index * ROW_HEIGHT}px`;
  return row;
}

function drawList() {
  const list = byId("list");
  byId("rows").style.height = `${listed.length * ROW_HEIGHT}px`;
  const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - 5);
  const inSight = listed.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 11);
  byId("rows").replaceChildren(...inSight.map((entry, offset) => listRow(entry, first + offset)));
  list.setAttribute("aria-activedescendant", list.querySelector("[aria-selected=true]")?.id ?? "");
}

function scrollListTo(entry) {
  const list = byId("list");
  const top = listed.indexOf(entry) * ROW_HEIGHT;
  byId("rows").style.height = `${listed.length * ROW_HEIGHT}px`;
  list.scrollTop = Math.min(top, Math.max(list.scrollTop, top + ROW_HEIGHT - list.clientHeight));
}

/** The list changes only when a filter does, so that a term does not vanish at the moment of its choice. */
function applyFilter(change, kept) {
  Object.assign(filter, change);
  const words = filter.query.toLowerCase().split(/\s+/).filter(Boolean);
  listed = ordered.filter((entry) => entry === kept || passes(entry, words));
  for (const button of byId("filters").children) button.ariaPressed = String(button.value === filter.status);
  showEntry(listed.includes(view.entry) ? view.entry : listed[0]);
}

/** The filter of an earlier visit, unless it would hide everything. The term that was in view stays in the list. */
function restoreFilter(earlier) {
  const none = { ...filter };
  applyFilter(earlier, view.entry);
  if (!listed.length) applyFilter(none);
  byId("search").value = filter.query;
  byId("open-only").firstChild.checked = filter.openOnly;
}

function filterButton(status) {
  const number = entries.filter((entry) => status === "all" || entry.status === status).length;
  const properties = { value: status, disabled: !number, onclick: () => applyFilter({ status }) };
  return el(`button.${status}`, properties, el("b", {}, number.toLocaleString("en")), status);
}
