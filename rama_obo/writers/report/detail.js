// The pane of one entry: warnings, its text, its candidates, and the place under the candidate in view.

const PARENTS_FOUND = 8;

/** The entry's candidates, and after them any other parent that is chosen or being tried. */
function optionsOf(entry) {
  const nodes = new Set([...entry.candidates.map(({ node }) => node), ...entry.accepted, view.parent]);
  nodes.delete(undefined);
  const unscored = (node) => ({ node, percent: null, note: "not scored", reasons: [], attention: [], children: [] });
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
    ),
    entry.definition
      ? el("p.definition", { dir: "auto" }, highlighted(entry.definition, attention))
      : el("p.definition.absent", {}, "No definition was given."),
    entry.synonyms.length && el("p.aside", {}, `Also called: ${entry.synonyms.join(" · ")}`),
    attention.length && el("p.aside", {}, `Shaded: the words that attention weighted when comparing with “${nameOf(candidate.node)}”.`),
  );
}

function warnings(entry) {
  const notes = [...entry.notes, ...objections(entry).map((text) => [text, ""])];
  const grave = entry.status === "duplicate" || isBarred(entry);
  const items = notes.map(([text, definition]) => el("li", {}, el("strong", {}, text), definition && el("p", {}, definition)));
  return notes.length && el(`ul.notes.${grave ? "duplicate" : "review"}`, {}, items);
}

function card(entry, candidate, index) {
  const { node, percent, note, reasons } = candidate;
  const chosen = entry.accepted.includes(node);
  const inView = node === view.parent;
  const box = el("input", {
    type: "checkbox",
    id: `parent-${node}`,
    ariaLabel: `Make ${nameOf(node)} a parent`,
    checked: chosen,
    disabled: isBarred(entry),
    onclick: (event) => event.stopPropagation(),
    onchange: () => decide(toggled(entry.accepted, node), entry.moved, node),
  });
  const onclick = () => inView || show({ parent: node });
  return el(`li.card.${chosen ? "chosen" : ""}`, { ariaCurrent: String(inView), onclick },
    el("label.pick", { onclick: (event) => event.stopPropagation() }, box, index < 9 && el("kbd", {}, String(index + 1))),
    el("div.about", {},
      el("div.name", {},
        el("strong", { dir: "auto" }, nameOf(node)), el("code", {}, shortId(data.ids[node])),
        newTag(node), note && el("span.tag.plain", {}, note),
      ),
      data.definitions[node] && el("p", { dir: "auto" }, data.definitions[node]),
      inView && reasons.length && el("ul.reasons", { ariaLabel: "Evidence" }, reasons.map((text) => el("li", {}, data.texts[text]))),
    ),
    percent !== null && el("div.confidence", { title: "The chance that this is a direct parent" },
      percentText(percent), withShare(el("span.bar"), percent),
    ),
  );
}

function parentFinder() {
  const found = el("div.found");
  const option = (node) => el("button", { onclick: () => show({ parent: node }) },
    nameOf(node), el("code", {}, shortId(data.ids[node])), newTag(node),
  );
  const input = el("input", {
    type: "search",
    id: "other",
    placeholder: "Another parent: type a label or an ID",
    ariaLabel: "Another parent",
    autocomplete: "off",
    oninput: () => {
      const options = findParents(input.value, PARENTS_FOUND).map(option);
      found.replaceChildren(...(options.length || !input.value ? options : [el("p.aside", {}, "No term has these words.")]));
      found.scrollIntoView({ block: "nearest" });
    },
    onkeydown: (event) => {
      if (event.key === "Enter") found.querySelector("button")?.click();
    },
  });
  return el("div.finder", {}, input, found);
}

function detailPane(entry) {
  if (!entry) return el("p.empty", {}, "No term matches the filters.");
  const options = optionsOf(entry);
  const candidate = options.find(({ node }) => node === view.parent);
  const verdict = entry.accepted.length ? `is_a ${entry.accepted.map(nameOf).join(" and ")}` : "no parent chosen";
  return el("article", {},
    heading(entry, candidate),
    warnings(entry),
    el("div.columns", {},
      el("section", {},
        el("h2", {}, "Parents", el(`span.verdict.${entry.accepted.length ? "chosen" : ""}`, {}, verdict)),
        el("ol.cards", {}, options.map((option, index) => card(entry, option, index))),
        !isBarred(entry) && parentFinder(),
      ),
      candidate && el("section.place", {}, el("h2", {}, "Place"), el("div.picture", {}, placePicture(entry, candidate))),
    ),
  );
}
