// The filters, and the list of the items that pass them.
const ROWS_AT_ONCE = 150;
const VIEWS = {
  Open: (item) => item.open,
  Undecided: (item) => item.open && !decisions.of(item),
  All: () => true,
};
const filter = { view: openItems.length ? "Open" : "All", labels: new Set(), words: [] };
let listed = [];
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
  item.words ??= [item.title, item.label, item.context, item.reason, item.place, item.id].join(" ").toLowerCase();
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
  drawList(pageOf(selected) ?? 0);
}

function pageOf(item) {
  const at = listed.indexOf(item);
  return at < 0 ? undefined : at - (at % ROWS_AT_ONCE);
}

function drawList(first) {
  for (const item of ordered) item.row = undefined;
  if (first !== firstRow) byId("list").scrollTop = 0;
  firstRow = first;
  const later = listed.length - first - ROWS_AT_ONCE;
  const turn = (words, to) => element("li", {}, element("button", { click: () => select(listed[to], { focus: "row" }) }, words));
  byId("list").replaceChildren(
    ...(first > 0 ? [turn(`${first} earlier…`, first - 1)] : []),
    ...listed.slice(first, first + ROWS_AT_ONCE).map((item) => element("li", {}, rowOf(item))),
    ...(later > 0 ? [turn(`${later} more…`, first + ROWS_AT_ONCE)] : []),
  );
  markCurrentRow();
}

function rowOf(item) {
  item.row = element(
    "button",
    { class: "row", click: () => select(item, { focus: "row" }) },
    tagOf(item.label, item.title),
    element("span", {}),
    element("span", { class: "faint words", dir: "auto" }, item.context || item.reason),
  );
  refreshRow(item);
  return item.row;
}

function refreshRow(item) {
  const state = item.row?.children[1];
  if (!state) return;
  state.className = decisions.of(item) ? "decided" : "faint";
  state.textContent = PAST[decisions.of(item)] ?? item.label;
}

/** The list is one stop for the Tab key, and the arrow keys move within it. */
function markCurrentRow() {
  const stop = selected?.row ?? listed[firstRow]?.row;
  for (const row of byId("list").querySelectorAll(".row")) {
    row.tabIndex = row === stop ? 0 : -1;
    row.setAttribute("aria-current", row === selected?.row);
  }
}

function showInList(item) {
  const page = pageOf(item);
  if (page !== undefined && page !== firstRow) drawList(page);
  else markCurrentRow();
  item?.row?.scrollIntoView({ block: "nearest" });
}

