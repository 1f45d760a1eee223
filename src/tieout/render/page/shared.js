// The data, and the few helpers that all parts use. Text only ever enters the page as text nodes.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const items = data.items;
items.forEach((item, at) => (item.at = at));
for (const mark of document.querySelectorAll(".mark")) items[mark.dataset.at].mark = mark;

/** The items in the order of the document. One that is about the whole check comes first. */
const ordered = [
  ...items.filter((item) => !item.mark),
  ...Array.from(document.querySelectorAll(".mark"), (mark) => items[mark.dataset.at]),
];
ordered.forEach((item, rank) => (item.rank = rank));
const openItems = ordered.filter((item) => item.open);

const MEANINGS = {
  ...data.meanings,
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
  node.append(...children.flat().filter(Boolean));
  return node;
}

const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const tagOf = (label, words = label) => element("span", { class: `tag ${label}` }, words);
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

