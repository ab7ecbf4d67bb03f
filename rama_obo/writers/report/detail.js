// The pane of one entry: warnings, its text, its candidates, and the place under the candidate in view.

const FAMILY_SHOWN = 20;

const keyButton = (key, text, onclick) => el("button.quiet", { onclick }, el("kbd", {}, key), text);

/** The entry's candidates, and after them any other parent that is chosen or being tried. */
function optionsOf(entry) {
  const others = [...entry.unranked, ...entry.proposal.parents, ...wanted(entry).parents, view.parent];
  const nodes = new Set([...entry.candidates.map(({ node }) => node), ...others]);
  nodes.delete(undefined);
  const unscored = (node) => ({ node, percent: null, note: "not scored", reasons: [], attention: [], children: new Map() });
  return [...nodes].map((node, index) => entry.candidates[index] ?? unscored(node));
}

/** `attention` is start, end, weight, start... in code points, as Python counts. */
function highlighted(text, attention) {
  const letters = Array.from(text);
  const weights = letters.map(() => 0);
  for (let at = 0; at < attention.length; at += 3) weights.fill(attention[at + 2], attention[at], attention[at + 1]);
  const parts = [];
  for (let start = 0, end = 0; start < letters.length; start = end) {
    while (weights[end] === weights[start]) end++;
    const part = letters.slice(start, end).join("");
    parts.push(weights[start] ? withShare(el("mark", {}, part), weights[start]) : part);
  }
  return parts;
}

function heading(entry, candidate) {
  const attention = candidate?.attention ?? [];
  return el("section.term", {},
    el("div.title", {},
      el("h1", { dir: "auto" }, entry.definition ? entry.label : highlighted(entry.label, attention)),
      el(`span.status.${entry.status}`, {}, entry.status),
      el("code", {}, shortId(entry.id)),
      el("span.actions", {},
        entry.decision && keyButton("r", "Reset", reset),
        !isLeftOut(entry) && keyButton("0", "Leave out", leaveOut),
      ),
    ),
    entry.definition
      ? el("p.definition", { dir: "auto" }, highlighted(entry.definition, attention))
      : el("p.definition.absent", {}, "No definition was given."),
    entry.synonyms.length && el("p.aside", {}, `Also called: ${entry.synonyms.join(" · ")}`),
    attention.length && el("p.aside", {}, `Shaded: the words that count for “${nameOf(candidate.node)}”.`),
    data.texts[entry.shortfall] && el("p.aside.why", {}, `For review, as ${data.texts[entry.shortfall]}.`),
  );
}

/** What follows from the decisions as they stand, where that is not what the ticks suggest. */
function consequences(entry) {
  const { accepted, waitsFor, waitingOn } = view.outcome;
  const [want, got] = [wanted(entry), accepted(entry)];
  const labels = (some) => someOf(some.map(({ label }) => label));
  const lost = (field) => someOf(want[field].filter((node) => !got[field].includes(node)).map(nameOf));
  const awaited = waitsFor(entry);
  const isOut = awaited.length || (!want.parents.length && !entry.existing);
  return [
    awaited.length && `Enters the patch as soon as ${labels(awaited)} ${awaited.length > 1 ? "do" : "does"}.`,
    waitingOn(entry).length && `Out of the patch until this term is in it: ${labels(waitingOn(entry))}.`,
    isOut && want.moves.length && `Not moved until this term is in the patch: ${lost("moves")}.`,
    !isOut && lost("parents") && `Left out as a parent, since the term is below it already: ${lost("parents")}.`,
    !isOut && lost("moves") && `Not moved, being below the term already: ${lost("moves")}.`,
    ...got.moves.map((child) => {
      const kept = someOf(keptParents(child, entry).map(nameOf));
      return kept && `“${nameOf(child)}” moves here and also stays under ${kept}, which this term is not below.`;
    }),
  ].filter(Boolean);
}

function warnings(entry) {
  const hold = wanted(entry).parents.length ? "Hold overridden" : "Held until you choose a parent";
  const item = ([text, definition]) => el("li", {},
    el("strong", {}, text),
    entry.holds.includes(text) && !isBarred(entry) && el("span.tag.plain", {}, hold),
    definition && el("p", {}, definition),
  );
  const grave = entry.status === "duplicate" || isBarred(entry);
  const following = consequences(entry);
  return [
    entry.notes.length && el(`ul.notes.${grave ? "duplicate" : "review"}`, {}, entry.notes.map(item)),
    following.length && el("ul.notes.consequences", {}, following.map((text) => el("li", {}, text))),
  ];
}

function card(entry, candidate, index) {
  const { node, percent, note, reasons, judgesReason } = candidate;
  const chosen = wanted(entry).parents.includes(node);
  const state = view.outcome.accepted(entry).parents.includes(node) ? "chosen" : chosen ? "waits" : "";
  const inView = node === view.parent;
  const box = el("input", {
    type: "checkbox",
    id: `parent-${node}`,
    ariaLabel: `Make ${nameOf(node)} a parent`,
    checked: chosen,
    disabled: isBarred(entry),
    onclick: (event) => event.stopPropagation(),
    onchange: () => toggleParent(node),
  });
  const onclick = () => inView || tryParent(node);
  return el(`li.card.${state}`, { ariaCurrent: String(inView), onclick },
    el("label.pick", { onclick: (event) => event.stopPropagation() }, box, index < 9 && el("kbd", {}, String(index + 1))),
    el("div.about", {},
      el("div.name", {},
        el("strong", { dir: "auto" }, nameOf(node)), el("code", {}, shortId(data.ids[node])),
        newTag(node), note && el("span.tag.plain", {}, note),
      ),
      data.definitions[node] && el("p", { dir: "auto" }, data.definitions[node]),
      judgesReason !== undefined && el("div.judge", {},
        el("span.tag.plain", { title: "A language model chose this parent, and these are its words" }, "The judge’s choice"),
        judgesReason && el("q", { dir: "auto" }, judgesReason),
      ),
      inView && reasons.length && el("ul.reasons", { ariaLabel: "Evidence" }, reasons.map((text) => el("li", {}, data.texts[text]))),
    ),
    percent !== null && el("div.confidence", { title: "The chance that this is a direct parent" },
      percentText(percent), withShare(el("span.bar"), percent),
    ),
  );
}

function familyOffer(entry) {
  const parents = parentsInView();
  const family = familyOf(entry, parents);
  const others = `this term and ${count(family.length, "other")}`;
  return family.length && [
    el("h2.family", {}, "Family", el("span.hint", {}, "undecided, with the same best candidate")),
    el("p.aside", { id: "family" }, someOf(family.map(({ label }) => label), FAMILY_SHOWN)),
    keyButton("f", parents.length ? `Put ${others} under ${someOf(parents.map(nameOf))}` : `Leave out ${others}`, chooseForFamily),
  ];
}

function detailPane(entry) {
  if (!entry) return el("p.empty", {}, "No term matches the filters.");
  const options = optionsOf(entry);
  const candidate = options.find(({ node }) => node === view.parent);
  const [state, words] = standing(entry);
  const verdict = state === "open" ? "undecided" : view.outcome.isPatched(entry) ? `is_a ${words}` : words;
  const isOther = (node) => node !== entry.node && standIn(node) === node;
  const canMove = (node) => isOther(node) && node !== view.parent && isMovable(node);
  return el("article", {},
    heading(entry, candidate),
    warnings(entry),
    el("div.columns", {},
      el("section", {},
        el("h2", {}, "Parents", el(`span.verdict.${state}`, {}, verdict)),
        el("ol.cards", {}, options.map((option, index) => card(entry, option, index))),
        !isBarred(entry) && finder("other", "Another parent: type a name or an ID", isOther, tryParent),
      ),
      candidate && el("section.place", {},
        el("h2", {}, "Place", !isBarred(entry) && el("span.hint", {}, "tick a term to move it here")),
        el("div.picture", {}, placePicture(entry, candidate)),
        !isBarred(entry) && finder("mover", "Move another term under it", canMove, toggleChild),
        familyOffer(entry),
      ),
    ),
  );
}
