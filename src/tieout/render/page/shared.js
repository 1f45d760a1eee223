// The data, and the few helpers that all parts use. Text only ever enters the page as text nodes.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const items = data.items;
items.forEach((item, at) => (item.at = at));

/** The items in the order of the document. One that is about the whole check comes first. */
const ordered = [];
let lastHeading = "";
for (const node of document.querySelectorAll("article :is(.file, h2, h3, h4, .mark)")) {
  if (node.matches(".mark")) ordered.push(Object.assign(items[node.dataset.at], { mark: node, heading: lastHeading }));
  else lastHeading = node.textContent;
}
ordered.unshift(...items.filter((item) => !item.mark));
ordered.forEach((item, rank) => (item.rank = rank));
const openItems = ordered.filter((item) => item.open);

const MEANINGS = {
  ...Object.fromEntries(Object.entries(data.verdicts).map(([verdict, { reason }]) => [verdict, reason])),
  setting: "An input of the experiment. It need not be in the evidence.",
  error: "A rule is broken, and that fails the check.",
  warning: "A rule is broken, but that does not fail the check.",
  incomplete: "A part of the check could not be made.",
};

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const tagOf = (label, words = label) => element("span", { class: `tag ${label}` }, words);
const withCode = (words) => words.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** A browser may refuse storage, or have none left. */
const storage = {
  read(key) {
    try {
      return JSON.parse(localStorage.getItem(`tieout:${key}`));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      localStorage.setItem(`tieout:${key}`, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  },
};

