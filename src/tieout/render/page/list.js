// The filters, and the list of the items that pass them.
const ROWS_AT_ONCE = 150;
const LEAD_IN_A_ROW = 48;
const VIEWS = {
  Open: (item) => item.open,
  Undecided: (item) => item.open && !decisions.of(item),
  All: () => true,
};
const filter = { view: openItems.length ? "Open" : "All", labels: new Set(), words: [] };
let listed = [];
/** What has a row: the listed items, but only the first of each cause that is folded. */
let rows = [];
let folded = new Map();
let firstRow = 0;

function setUpFilters() {
  const viewButton = (view) => element("button", { "data-view": view, click: () => setView(view) }, view);
  byId("views").append(...Object.keys(VIEWS).map(viewButton));
  byId("views").hidden = !openItems.length;
  for (const label of Object.keys(MEANINGS)) {
    const count = items.filter((item) => item.label === label).length;
    const attributes = { class: `tag ${label}`, "data-label": label, title: MEANINGS[label] };
    if (count) byId("labels").append(element("button", { ...attributes, click: () => toggleLabel(label) }, `${label} ${count}`));
  }
  byId("search").addEventListener("input", () => {
    filter.words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
    applyFilter();
  });
}

function setView(view) {
  filter.view = view;
  filter.labels.clear();
  applyFilter();
}

function toggleLabel(label) {
  if (!filter.labels.delete(label)) filter.labels.add(label);
  if (filter.labels.has(label) && !openItems.some((item) => item.label === label)) filter.view = "All";
  applyFilter();
}

function matches(item) {
  if (filter.labels.size && !filter.labels.has(item.label)) return false;
  if (!filter.words.length) return true;
  item.words ??= [item.around?.join(item.title) ?? item.title, item.label, ...item.reasons, item.heading, item.place, item.id]
    .join(" ")
    .toLowerCase();
  return filter.words.every((word) => item.words.includes(word));
}

function applyFilter() {
  const matching = ordered.filter(matches);
  listed = matching.filter(VIEWS[filter.view]);
  const kept = new Set(listed);
  for (const item of ordered) item.mark?.classList.toggle("out", !kept.has(item));
  for (const button of byId("views").children) button.setAttribute("aria-pressed", button.dataset.view === filter.view);
  for (const button of byId("labels").children) button.setAttribute("aria-pressed", filter.labels.has(button.dataset.label));
  const elsewhere = filter.words.length ? matching.length - listed.length : 0;
  byId("count").textContent = `${listed.length} of ${items.length}${elsewhere ? `; ${elsewhere} more under All` : ""}`;
  fold();
  drawList(pageOf(selected) ?? 0);
  refreshForm(selected);
}

/** Items with one cause share a row, until one of them is selected or searched for. */
function fold() {
  folded = new Map();
  rows = listed.filter((item) => {
    if (!("cause" in item) || item.cause === selected?.cause || filter.words.length) return true;
    if (!folded.has(item.cause)) folded.set(item.cause, []);
    return folded.get(item.cause).push(item) === 1;
  });
}

function pageOf(item) {
  const at = rows.indexOf(item);
  return at < 0 ? undefined : at - (at % ROWS_AT_ONCE);
}

function drawList(first) {
  for (const item of ordered) item.row = undefined;
  if (first !== firstRow) byId("list").scrollTop = 0;
  firstRow = first;
  const later = rows.length - first - ROWS_AT_ONCE;
  const turn = (words, to) => element("li", {}, element("button", { click: () => select(rows[to], { focus: "row" }) }, words));
  const entryOf = (item, at, page) =>
    element("li", {}, item.heading && item.heading !== page[at - 1]?.heading && element("p", { dir: "auto" }, item.heading), rowOf(item));
  byId("list").replaceChildren(
    ...(first > 0 ? [turn(`${first} earlier…`, first - 1)] : []),
    ...rows.slice(first, first + ROWS_AT_ONCE).map(entryOf),
    ...(later > 0 ? [turn(`${later} more…`, first + ROWS_AT_ONCE)] : []),
  );
  refreshRows();
  markCurrentRow();
}

function rowOf(item) {
  const size = folded.get(item.cause)?.length ?? 1;
  const title = size === 1 ? item.title : item.around ? counted(size, "result") : `${size} × ${item.title}`;
  const words = size > 1 ? data.causes[item.cause][1] : item.around ? inContext(item, LEAD_IN_A_ROW) : item.reasons[0];
  item.row = element(
    "button",
    { class: "row", click: () => select(item, { focus: "row" }) },
    tagOf(item.label, title),
    element("span", {}),
    element("span", { class: "faint words", dir: "auto" }, words),
  );
  return item.row;
}

function refreshRows() {
  for (const item of rows.slice(firstRow, firstRow + ROWS_AT_ONCE)) {
    const made = (folded.get(item.cause) ?? [item]).map((member) => decisions.of(member));
    const decided = made.filter(Boolean).length;
    const state = item.row.children[1];
    const words = !decided ? item.label : new Set(made).size === 1 ? PAST[made[0]] : `${decided} decided`;
    if (state.textContent === words) continue;
    state.className = decided ? "decided" : "faint";
    state.textContent = words;
  }
}

/** The list is one stop for the Tab key, and the arrow keys move within it. */
function markCurrentRow() {
  const stop = selected?.row ?? rows[firstRow]?.row;
  for (const row of byId("list").querySelectorAll(".row")) {
    row.tabIndex = row === stop ? 0 : -1;
    row.setAttribute("aria-current", row === selected?.row);
  }
}

function showInList(item, isAnotherCause) {
  if (isAnotherCause) fold();
  const page = pageOf(item) ?? (firstRow < rows.length ? firstRow : 0);
  if (isAnotherCause || page !== firstRow) drawList(page);
  else markCurrentRow();
  item?.row?.scrollIntoView({ block: "nearest" });
}

