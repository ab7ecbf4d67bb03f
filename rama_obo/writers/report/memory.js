// Decisions outlast this page. Each is stored under its term's fingerprint, for other tabs and for later runs.
// An entry's `filed` lists the decisions that files have had: the folder's, and then each one that was saved.

const EDITION = `${data.run} ${data.overwrites}`;
const entryWith = new Map(entries.map((entry) => [entry.key, entry]));
const tabs = new BroadcastChannel(FOLDER);
const lapsed = new Map(); // by key, what to say of each stored decision that no longer stands

for (const entry of entries) Object.assign(entry, { original: entry.decision, filed: [entry.decision] });
const isUnsaved = (entry) => !same(entry.decision, entry.filed.at(-1));

/** A function from a text to the new, or else the existing, terms that have it. */
function lookUp(texts, areNew) {
  const isAmong = ([, node]) => isNew(node) === areNew && !obsolete.has(node);
  const index = lazily(() => grouped(texts.map((text, node) => [text, node]).filter(isAmong)));
  return (text) => index()(text);
}
const [newByLabel, newByDefinition] = [lookUp(data.labels, true), lookUp(data.definitions, true)];
const [existingByLabel, existingById] = [lookUp(data.labels, false), lookUp(data.ids, false)];

/** Nodes are numbered anew in each run. A new term's ID may change too, so it is also known by its texts. */
function reference(node) {
  const definition = data.definitions[node];
  const isTelling = definition && newByDefinition(definition).length === 1;
  return { id: data.ids[node], label: nameOf(node), isNew: isNew(node), definition: isTelling ? definition : null };
}

/** As `_now` in placement/keeping.py. Undefined if the term is gone. */
function referredTo({ id, label, isNew, definition }) {
  if (!isNew) return existingById(id)[0];
  const namesakes = newByLabel(label);
  const unchanged = namesakes.filter((node) => data.ids[node] === id);
  const ways = [unchanged, namesakes, newByDefinition(definition), existingByLabel(label)];
  return ways.find((nodes) => nodes.length === 1)?.[0];
}

const mapped = (decision, change) => decision && { parents: decision.parents.map(change), moves: decision.moves.map(change) };

function remember(changed) {
  const records = changed.map(({ key, label, holds, decision, filed }) => [key, {
    label, holds, run: data.run, decision: mapped(decision, reference), filed: filed.map((each) => mapped(each, reference)),
  }]);
  for (const { key } of changed) lapsed.delete(key);
  keep(records);
  tabs.postMessage({ edition: EDITION, records });
}

const unpacked = ({ decision, filed }) => (
  { decision: mapped(decision, referredTo), filed: filed.map((each) => mapped(each, referredTo)) }
);

/** Whether the folder has a decision that this page never knew. */
const isOverruled = (filed, entry) => entry.decision && !filed.some((each) => same(each, entry.decision));

/** Why a stored decision cannot stand in this run, if it cannot. */
function objectionTo({ decision, filed, holds }, entry) {
  if (!entry) return "the term has changed, or is no longer in the table";
  if (isOverruled(filed, entry)) return "the review file has another decision";
  if (!decision || same(decision, LEFT_OUT)) return "";
  if ([...decision.parents, ...decision.moves].includes(undefined)) return "a term that it names is gone";
  if (decision.moves.some((node) => imported.has(node))) return "a term that it moves is imported now";
  const hold = isBarred(entry) ? "its ID cannot be used" : entry.holds.find((each) => !holds.includes(each));
  return hold ? `it is held now: ${hold}` : "";
}

/** Whether the folder has this decision by now, or one that was made in its file after this was saved. */
const isSuperseded = (decision, filed, entry) => (
  same(decision, entry.decision) || (same(decision, filed.at(-1)) && isOverruled(filed, entry))
);

/** Put the stored decisions in force, and return how many the folder lacks. */
function restore(records) {
  const restored = new Set();
  const lapse = (key, reason) => {
    const { label, decision } = records.get(key);
    if (!decision) return;
    const { parents, moves } = mapped(decision, (each) => each.label);
    const parts = [...parents.map((name) => `under ${name}`), ...moves.map((name) => `over ${name}`)];
    lapsed.set(key, `${label} (${parts.join(", ") || "left out"}): ${reason}`);
  };
  const superseded = [];
  for (const [key, record] of records) {
    const entry = entryWith.get(key);
    const { decision, filed } = unpacked(record);
    const isOlder = record.run !== data.run;
    const objection = objectionTo({ ...record, decision, filed }, entry);
    if (entry && isOlder && isSuperseded(decision, filed, entry)) superseded.push([key, null]);
    else if (objection) lapse(key, objection);
    else restored.add(Object.assign(entry, { decision, filed: isOlder ? [...filed, entry.original] : filed }));
  }
  for (let entry; (entry = onCycle([...restored])); restored.delete(entry)) {
    Object.assign(entry, { decision: entry.original, filed: [entry.original] });
    lapse(entry.key, "it would close a cycle");
  }
  keep(superseded);
  return [...restored].filter((entry) => !same(entry.decision, entry.original)).length;
}

/** Follow the choices made in other tabs. One that shows another run has the newer page, so this one loads it too. */
function listenToTabs(redraw) {
  tabs.onmessage = ({ data: { edition, records } }) => {
    if (edition === EDITION) {
      for (const [key, record] of records) Object.assign(entryWith.get(key), unpacked(record));
      for (const [key] of records) lapsed.delete(key);
      redraw();
    } else if (canRemember && !records.length) {
      onbeforeunload = null;
      location.reload();
    }
  };
  tabs.postMessage({ edition: EDITION, records: [] });
}
