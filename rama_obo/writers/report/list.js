// The list of entries and its filters. Only the rows in sight are in the page, so its length costs nothing.

const ROW_HEIGHT = 54; // as .row in style.css
const STATUSES = ["duplicate", "review", "confident"];

const urgency = (entry) => 2 * STATUSES.indexOf(entry.status) + (entry.notes.length ? 0 : 1);
const ordered = [...entries].sort((a, b) => urgency(a) - urgency(b));
const filter = { status: "all", words: [], openOnly: false };
let listed = ordered;

function passes(entry) {
  if (filter.status !== "all" && entry.status !== filter.status) return false;
  if (filter.openOnly && entry.accepted.length) return false;
  if (!filter.words.length) return true;
  const parents = leadingParents(entry).flatMap((node) => [data.labels[node], data.ids[node]]);
  const text = [entry.label, shortId(entry.id), entry.definition, ...entry.synonyms, ...parents].join("\n").toLowerCase();
  return filter.words.every((word) => text.includes(word));
}

const leadingParents = (entry) => (entry.accepted.length ? entry.accepted : entry.candidates.slice(0, 1).map(({ node }) => node));

function listRow(entry, index) {
  const parents = leadingParents(entry);
  const percent = entry.candidates.find(({ node }) => node === parents[0])?.percent;
  const properties = {
    id: `row-${index}`,
    role: "option",
    ariaSelected: String(entry === view.entry),
    ariaPosInSet: index + 1,
    ariaSetSize: listed.length,
    onclick: () => showEntry(entry),
  };
  const row = el(`div.row.${entry.status}.${entry.accepted.length ? "chosen" : ""}`, properties,
    el("span.dot", { role: "img", ariaLabel: entry.status, title: entry.status }),
    el("span.label", {}, entry.label),
    el("span.flag", {}, entry.notes.length && el("span", { title: entry.notes[0][0] }, "!")),
    el("span.under", {}, entry.status === "duplicate" && !entry.accepted.length
      ? "exists already"
      : [entry.accepted.length && "✓ ", parents.map(nameOf).join(", "), !entry.accepted.length && parents.length && "?"]),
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
function applyFilter(change) {
  Object.assign(filter, change);
  listed = ordered.filter(passes);
  for (const button of byId("filters").children) button.ariaPressed = String(button.value === filter.status);
  showEntry(listed.includes(view.entry) ? view.entry : listed[0]);
}

function filterButton(status) {
  const number = entries.filter((entry) => status === "all" || entry.status === status).length;
  const properties = { value: status, disabled: !number, onclick: () => applyFilter({ status }) };
  return el(`button.${status}`, properties, el("b", {}, number.toLocaleString("en")), status);
}
