// The header's figures, and the notices under it.

function drawHeader(outcome = settle()) {
  const patched = entries.filter(outcome.isPatched).length;
  const tally = `${patched.toLocaleString("en")} of ${entries.length.toLocaleString("en")} in the patch`;
  byId("tally").replaceChildren(withShare(el("span.bar"), (100 * patched) / entries.length), tally);
  const unsaved = entries.filter(isUnsaved).length;
  const forgetful = !canRemember && "this browser cannot remember choices, so save before you leave";
  byId("unsaved").textContent = [unsaved && count(unsaved, "unsaved choice"), forgetful].filter(Boolean).join(" · ");
  drawImports(outcome);
}

/** The references' terms that the patch names, as the decisions stand. */
function drawImports({ isPatched, accepted }) {
  const named = unimported.size ? entries.filter(isPatched).flatMap((entry) => [...accepted(entry).parents, ...entry.inAxioms]) : [];
  const nodes = [...new Set(named)].filter((node) => unimported.has(node));
  const texts = nodes.map((node) => `${data.ids[node]} (${nameOf(node)}) from ${unimported.get(node)}`);
  byId("imports")?.remove();
  if (texts.length) byId("notices").prepend(el("section", { id: "imports" }, el("div", {}, el("strong", {}, "To import with the patch: "), texts.join(" · "))));
}

/** A message that stays until it is closed. */
function notice(id, content, button = "Close", onClose) {
  const onclick = () => {
    byId(id).remove();
    onClose?.();
    drawList();
  };
  byId(id)?.remove();
  byId("notices").append(el("section", { id }, el("div", {}, content), el("button.quiet", { onclick }, button)));
}

function noteLapsed() {
  const forget = () => keep([...lapsed.keys()].map((key) => [key, null]));
  notice("lapsed", [
    el("strong", {}, `${count(lapsed.size, "earlier choice")} could not be kept`),
    el("ul", {}, [...lapsed.values()].sort().map((text) => el("li", {}, text))),
  ], "Forget", forget);
}
