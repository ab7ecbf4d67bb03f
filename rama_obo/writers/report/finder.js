// Searching all terms, for a parent or for a child to move.

const FOUND_AT_A_TIME = 8;

/** Without case and accents, and with an OBO IRI as its CURIE. */
const folded = (text) => text.normalize("NFKD").toLowerCase()
  .replace(/[\u0300-\u036f<>]|https?:\/\/(purl\.obolibrary\.org\/obo\/)?/g, "").replaceAll("_", ":");
const wordsIn = (query) => folded(query).split(/\s+/).filter(Boolean);

/** For each node its label, its ID and its other names, on a line each. */
const searchable = lazily(() => data.ids.map(
  (id, node) => folded(["", data.labels[node], id, ...data.otherNames[node], ""].join("\n")),
));

/** The nodes that hold every word: those of just that name first, then by label before synonym, and short before long. */
function search(query) {
  const words = wordsIn(query);
  const holdsAll = (text) => words.every((word) => text.includes(word));
  const rank = (text, label = text.split("\n")[1]) => (
    (text.includes(`\n${words.join(" ")}\n`) ? 0 : 2e6) + (holdsAll(label) ? 0 : 1e6) + label.length
  );
  const found = searchable().flatMap((text, node) => (holdsAll(text) && !obsolete.has(node) ? [[node, rank(text)]] : []));
  return found.sort((a, b) => a[1] - b[1]).map(([node]) => node);
}

function foundTerm(node, query) {
  const lacks = (name) => wordsIn(query).some((word) => !folded(name).includes(word));
  const synonym = lacks(nameOf(node)) && data.otherNames[node].find((name) => !lacks(name));
  return [
    el("span.name", {},
      el("strong", { dir: "auto" }, nameOf(node)), el("code", {}, shortId(data.ids[node])), newTag(node),
      synonym && el("span.aside", {}, `also “${synonym}”`),
    ),
    data.definitions[node] && el("span.aside", { dir: "auto" }, data.definitions[node]),
  ];
}

/** A search field with its results. `isOffered` sifts them, and `pick` is given the one that is clicked or entered. */
function finder(id, placeholder, isOffered, pick) {
  const results = el("div.found", { id: `${id}-found`, role: "listbox" });
  let nodes = [];
  const draw = (active) => {
    const shown = nodes.slice(0, FOUND_AT_A_TIME * (1 + Math.floor(active / FOUND_AT_A_TIME)));
    const option = (node, index) => el("button",
      { id: `${id}-${index}`, role: "option", tabIndex: -1, ariaSelected: String(index === active), onclick: () => pick(node) },
      foundTerm(node, input.value),
    );
    const more = nodes.length - shown.length;
    results.replaceChildren(...shown.map(option));
    const showMore = () => (input.focus(), draw(shown.length));
    if (more) results.append(el("button.more", { onclick: showMore }, `… ${count(more, "more term")}`));
    if (input.value.trim() && !nodes.length) results.append(el("p.aside", {}, "No term has these words."));
    input.setAttribute("aria-activedescendant", `${id}-${active}`);
    input.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!nodes.length || !(step || event.key === "Enter")) return;
      event.preventDefault();
      if (step) draw(Math.max(0, Math.min(nodes.length - 1, active + step)));
      else pick(nodes[active]);
    };
    for (const each of [results, active ? results.children[active] : input]) each.scrollIntoView({ block: "nearest" });
  };
  const oninput = () => {
    nodes = input.value.trim() ? search(input.value).filter(isOffered) : [];
    draw(0);
  };
  const input = el("input", { type: "search", id, placeholder, ariaLabel: placeholder, autocomplete: "off", oninput });
  input.setAttribute("aria-controls", results.id);
  return el("div.finder", {}, input, results);
}
