// The curator's choices: each entry's `accepted` parents and `moved` children, and the review file that holds them.

const original = new Map(entries.map((entry) => [entry, { accepted: entry.accepted, moved: entry.moved }]));
const undoSteps = [];
let unsaved = false;

const sameNodes = (a, b) => a.length === b.length && a.every((node) => b.includes(node));
const toggled = (nodes, node) => (nodes.includes(node) ? nodes.filter((each) => each !== node) : [...nodes, node]);
const isEdited = (entry) => ["accepted", "moved"].some((key) => !sameNodes(entry[key], original.get(entry)[key]));

/** A function from a node to its parents, as they will be once the choices are patched in. */
function chosenParents() {
  const movedUnder = new Map();
  for (const { node, moved } of entries) {
    for (const child of moved) movedUnder.set(child, [...(movedUnder.get(child) ?? []), node]);
  }
  return (node) => [
    ...(entryAt.get(node)?.accepted ?? []), ...(data.parents[node] ?? []), ...(movedUnder.get(node) ?? []),
  ];
}

/** Make a choice unless it closes a cycle. Children stay moved only while a chosen parent offers them. */
function choose(entry, accepted, moved = entry.moved) {
  if (isBarred(entry)) {
    toast("This row can never enter a patch. Correct its ID in the term table.");
    return false;
  }
  const before = { accepted: entry.accepted, moved: entry.moved };
  const offered = entry.candidates.filter((each) => accepted.includes(each.node)).flatMap((each) => each.children);
  const stays = (node) => offered.some(([child]) => child === node) || sameNodes(accepted, before.accepted);
  Object.assign(entry, { accepted, moved: moved.filter(stays) });
  const parentsOf = chosenParents();
  const below = accepted.find((parent) => walk(parent, parentsOf).has(entry.node))
    ?? entry.moved.find((child) => walk(entry.node, parentsOf).has(child));
  if (below !== undefined) {
    Object.assign(entry, before);
    toast(`That would close a cycle: “${nameOf(below)}” would lie both above and below “${entry.label}”.`);
    return false;
  }
  undoSteps.push([entry, before]);
  remember();
  return true;
}

/** Take back the last choice, and return its entry. */
function undo() {
  const [entry, before] = undoSteps.pop() ?? [];
  if (entry) {
    Object.assign(entry, before);
    remember();
  }
  return entry;
}

/** What stands in the way of the entry's chosen parents. */
function objections(entry) {
  const parentsOf = chosenParents();
  const above = new Map(entry.accepted.map((parent) => [parent, walk(parent, parentsOf)]));
  return entry.accepted.flatMap((parent) => {
    const narrower = entry.accepted.find((other) => other !== parent && above.get(other).has(parent));
    if (narrower !== undefined) return [`“${nameOf(parent)}” is implied by “${nameOf(narrower)}”, so one is enough`];
    const waits = isNew(parent) && !entryAt.get(parent).accepted.length;
    return waits ? [`enters the patch only once its new parent “${nameOf(parent)}” has a parent too`] : [];
  });
}

function remember() {
  unsaved = true;
  keep(entries.flatMap((entry, index) => (isEdited(entry) ? [[index, entry.accepted, entry.moved]] : [])));
}

/** Returns how many entries were restored. */
async function restore() {
  const edits = (await recall()) ?? [];
  for (const [index, accepted, moved] of edits) Object.assign(entries[index], { accepted, moved });
  return edits.length;
}

/** A value as review.py writes it: on one line, and never a formula. */
const cell = (text) => text.trim().replace(/\s+/g, " ").replace(/^[=+\-@]/, "'$&");
const quoted = (text) => (text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text);

/** The entry's rows of the review file, as objects keyed by column. */
function reviewRows(entry) {
  const rows = entry.rows.map((row) => Object.fromEntries(row.map((text, at) => [data.columns[at], data.texts[text]])));
  if (!isEdited(entry)) return rows;
  for (const row of rows) Object.assign(row, { accept: "", move_children: "" });
  const { id, label, status } = rows[0];
  entry.accepted.forEach((node, index) => {
    const parent_id = cell(data.ids[node]);
    let row = rows.find((each) => each.parent_id === parent_id);
    if (!row) rows.push((row = { id, label, status, parent_id, parent_label: cell(data.labels[node]) }));
    row.accept = "yes";
    if (index === 0 && entry.moved.length) {
      const joined = (texts) => cell(entry.moved.map((child) => texts[child]).join("|"));
      Object.assign(row, { move_children: "yes", child_ids: joined(data.ids), child_labels: joined(data.labels) });
    }
  });
  return rows;
}

function save() {
  const table = entries.flatMap(reviewRows).map((row) => data.columns.map((column) => quoted(row[column] ?? "")));
  const lines = [data.columns, ...table].map((cells) => `${cells.join("\t")}\n`);
  const mark = lines.some((line) => /[^\0-\x7f]/.test(line)) ? "\ufeff" : ""; // for Excel, as in review.py
  const href = URL.createObjectURL(new Blob([mark, ...lines], { type: "text/tab-separated-values" }));
  el("a", { href, download: "suggestions.tsv" }).click();
  unsaved = false;
  const folder = decodeURIComponent(location.pathname.split("/").at(-2)) || "FOLDER";
  const command = el("code", {}, `rama-obo patch ${data.ontology || "ONTOLOGY"} ${folder}/suggestions.tsv`);
  toast("Move the downloaded file into this report's folder, over the old one, and run ", command);
}
