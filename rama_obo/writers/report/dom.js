// Building the page. Text only ever goes in as text nodes.

const byId = (id) => document.getElementById(id);
const count = (number, one, many = `${one}s`) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

function someOf(names, most = 5) {
  const shown = names.slice(0, most).map((name) => `“${name}”`);
  if (names.length > most) shown.push(`${(names.length - most).toLocaleString("en")} more`);
  return new Intl.ListFormat("en-GB").format(shown);
}

/** A function that makes its value once, when first called. */
function lazily(make) {
  let value;
  return () => (value ??= make());
}

/** el("button.primary", {onclick}, "Save"). Children may be nested arrays, and empty ones are left out. */
function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes.filter(Boolean));
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function withShare(element, percent) {
  element.style.setProperty("--share", percent / 100);
  return element;
}

/** A calibrated chance is never quite 0 or 1. */
const percentText = (percent) => (percent < 1 ? "<1%" : percent > 99 ? ">99%" : `${percent}%`);

let toastTimer;
function toast(text) {
  byId("toast").replaceChildren(el("div", {}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), 9000);
}
