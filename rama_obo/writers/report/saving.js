// The review file, as writers/review.py would write it for these decisions, and the command that takes it.

/** A value on one line, and never a formula. */
const cell = (text) => text.trim().replace(/\s+/g, " ").replace(/^[=+\-@]/, "'$&");
const quoted = (text) => (text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text);

/** As in writers/stamps.py. */
function stamp(...lists) {
  const content = new TextEncoder().encode(lists.map((nodes) => nodes.map((node) => data.ids[node]).sort().join("|")).join(">"));
  return `r${data.run}-${content.reduce((total, byte) => (total * 257 + byte) % (2 ** 31 - 1), 0).toString(16)}`;
}

/** The entry's rows, as objects keyed by column. */
function reviewRows(entry, outcome) {
  const rows = entry.rows.map((row) => Object.fromEntries(row.map((text, at) => [data.columns[at], data.texts[text]])));
  const [{ id, label, status, stamp: written }] = rows;
  const rowFor = (node) => {
    const parent_id = cell(data.ids[node]);
    let row = rows.find((each) => each.parent_id === parent_id);
    if (!row) rows.push((row = { id, label, status, parent_id, parent_label: cell(data.labels[node]) }));
    return row;
  };
  const accepted = outcome.accepted(entry);
  const { parents } = wanted(entry);
  const { moves } = entry.decision ?? accepted;
  const parentRows = parents.map(rowFor);
  const marks = { accept: "", move_children: "", decision: "", stamp: stamp(accepted.parents, moves) };
  for (const row of rows) Object.assign(row, marks);
  for (const node of accepted.parents) rowFor(node).accept = "yes";
  if (entry.decision) for (const row of parentRows) row.decision = "chosen";
  if (entry.decision && !parents.length) rows[0].decision = "left out";
  if (moves.length) {
    const joined = (texts) => cell(moves.map((child) => texts[child]).join("|"));
    const cells = { move_children: "yes", child_ids: joined(data.ids), child_labels: joined(data.labels) };
    Object.assign(parentRows[0] ?? rows[0], cells);
  }
  if (marks.stamp !== written) rows[0].note = data.texts[entry.lastingNote];
  return rows;
}

function reviewFile() {
  const outcome = settle();
  const rows = entries.flatMap((entry) => reviewRows(entry, outcome));
  const table = rows.map((row) => data.columns.map((column) => quoted(row[column] ?? "")));
  const text = [data.columns, ...table].map((cells) => `${cells.join("\t")}\n`).join("");
  return /[^\0-\x7f]/.test(text) ? `\ufeff${text}` : text; // the mark is for Excel
}

/** A path that is relative to this page, as a word for the shell. A page on a server cannot know it in full. */
function shellPath(relative) {
  const { protocol, host, pathname } = new URL(relative, location);
  const path = decodeURIComponent(protocol === "file:" ? (host && `//${host}`) + pathname : relative).replace(/(?<=.)\/$/, "");
  const onWindows = protocol === "file:" && (host || /^\/[a-z]:/i.test(path));
  const word = onWindows ? path.replace(/^\/(?=.:)/, "").replaceAll("/", "\\") : path;
  if (/^[\w./:-]+$/.test(onWindows ? word.replaceAll("\\", "/") : word)) return word;
  return onWindows ? `"${word}"` : `'${word.replaceAll("'", `'"'"'`)}'`;
}

function save() {
  const href = URL.createObjectURL(new Blob([reviewFile()], { type: "text/tab-separated-values" }));
  el("a", { href, download: "suggestions.tsv" }).click();
  const saved = entries.filter(isUnsaved);
  for (const entry of saved) entry.filed.push(entry.decision);
  remember(saved);
  drawHeader();
  const ontology = data.ontologyPath ? shellPath(data.ontologyPath) : "ONTOLOGY";
  notice("saved", [
    el("p", {}, "Move the download over the old suggestions.tsv and run this. "
      + "Or leave it where it lies, and name it in place of the last path."),
    el("code", {}, `rama-obo patch ${ontology} -o ${shellPath(".")} ${shellPath("suggestions.tsv")}`),
  ]);
}
