// Selection, keys, and the wiring of the header and the dialogs.
let selected = null;

/** `focus` is "row" or "mark". By default the focus stays in the part of the page that has it. */
function select(item, { focus } = {}) {
  const before = selected;
  const keep = document.activeElement?.dataset.keep;
  focus ??= byId("index").contains(document.activeElement) ? "row" : "mark";
  highlight(before, false);
  selected = item;
  highlight(item, true);
  document.body.classList.toggle("selecting", Boolean(item));
  showList(false);
  lastSpread = [];
  if (filter.view === "Undecided") applyFilter();
  showInList(item, item?.cause !== before?.cause);
  byId("detail").replaceChildren(...(item ? [detailOf(item), ...(item.open ? [formOf(item)] : [])] : [welcome()]));
  byId("detail").scrollTop = 0;
  refreshForm(item);
  byId("announcement").textContent = item ? `${item.title}, ${item.label}. ${item.reasons.join("; ")}` : "";
  if (item) reveal(item.mark ?? byId("overview"));
  const targets = [byId("detail").querySelector(`[data-keep="${keep}"]`), item?.[focus], (item ?? before)?.mark, byId("detail")];
  if (item || before) targets.find((target) => target?.checkVisibility())?.focus({ preventScroll: true });
}

function highlight(item, isOn) {
  item?.mark?.setAttribute("aria-current", isOn);
  item?.mark?.setAttribute("tabindex", isOn ? 0 : -1);
  for (const at of item?.operands ?? []) items[at].mark?.classList.toggle("operand", isOn);
}

/** Moves the document only if it must, and then far enough to show what follows. */
function reveal(node) {
  const [box, view] = [node, document.querySelector("main")].map((each) => each.getBoundingClientRect());
  const isInView = box.top > view.top + 40 && box.bottom < view.bottom - 40;
  node.scrollIntoView({ block: isInView ? "nearest" : "center", inline: "nearest" });
}

function step(direction) {
  const rank = selected?.rank ?? (direction > 0 ? -1 : Infinity);
  const next = direction > 0 ? listed.find((item) => item.rank > rank) : listed.findLast((item) => item.rank < rank);
  if (next) select(next);
}

function selectUndecided() {
  const inList = listed.filter(VIEWS.Undecided);
  const undecided = inList.length ? inList : openItems.filter(VIEWS.Undecided);
  if (undecided.length) select(undecided.find((item) => item.rank > (selected?.rank ?? -1)) ?? undecided[0]);
  else showExport();
}

function changeDecisions(targets, changes) {
  decisions.change(targets, changes);
  showDecisions(targets);
}

function showDecisions(targets) {
  for (const item of targets) {
    if (decisions.of(item)) item.mark?.setAttribute("data-decision", PAST[decisions.of(item)]);
    else item.mark?.removeAttribute("data-decision");
  }
  refreshRows();
  const decided = openItems.filter((item) => decisions.of(item)).length;
  const progress = openItems.length ? `${decided} of ${counted(openItems.length, "open item")} decided` : "";
  if (byId("progress").textContent !== progress) byId("progress").textContent = progress;
  byId("export-state").textContent = exportState();
  byId("reviewer").value = decisions.reviewer;
  refreshForm(selected);
}

function showList(isShown) {
  document.body.classList.toggle("listing", isShown);
  byId("show-list").setAttribute("aria-expanded", isShown);
}

function showExport() {
  byId("import-state").textContent = "";
  if (openItems.length) byId("export").showModal();
}

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  n: selectUndecided,
  a: () => decide(selected, "accept"),
  r: () => decide(selected, "reject"),
  u: () => decide(selected, ""),
  e: showExport,
  "?": () => byId("help").showModal(),
  "/": () => {
    showList(true);
    byId("search").focus();
  },
};

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  let action;
  if (target.matches("input, textarea")) {
    if (key === "Escape") action = () => (selected?.mark ?? byId("detail")).focus();
    if (target.id === "search" && ["Enter", "ArrowDown"].includes(key) && listed.length) action = () => select(listed[0]);
  } else if (key === "Escape") action = () => select(null);
  else if (target.matches(".row") && ["ArrowDown", "ArrowUp"].includes(key)) action = () => step(key === "ArrowDown" ? 1 : -1);
  else if (byId("shortcuts").checked && Object.hasOwn(KEYS, key)) action = KEYS[key];
  if (!action) return;
  event.preventDefault();
  action();
}

function setUpDialogs() {
  byId("show-export").hidden = !openItems.length;
  byId("show-export").onclick = showExport;
  byId("show-help").onclick = KEYS["?"];
  for (const button of document.querySelectorAll("dialog .close")) button.onclick = () => button.closest("dialog").close();
  byId("help").querySelector(".actions").before(legendOf(Object.keys(MEANINGS)));
  byId("shortcuts").checked = storage.read("shortcuts") !== false;
  byId("shortcuts").onchange = () => storage.write("shortcuts", byId("shortcuts").checked);
  byId("command").textContent = `${data.command} --decisions ${DECISIONS_FILE}`;
  byId(data.command ? "unsigned" : "signing").hidden = true;
  byId("download").onclick = downloadDecisions;
  byId("reviewer").oninput = () => {
    decisions.reviewer = byId("reviewer").value;
    decisions.save();
  };
  byId("import").onclick = () => byId("import-file").click();
  byId("import-file").onchange = async ({ target }) => {
    if (!target.files.length) return;
    byId("import-state").textContent = decisions.addFile(await target.files[0].text());
    target.value = "";
    showDecisions(openItems);
    applyFilter();
  };
}

function setUpTheme() {
  const root = document.documentElement;
  root.dataset.theme = storage.read("theme") ?? "";
  byId("theme").onclick = () => {
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    root.dataset.theme = isDark ? "light" : "dark";
    storage.write("theme", root.dataset.theme);
  };
}

function selectLinked() {
  select(items.find((item) => item.id && `#${item.id}` === location.hash) ?? null);
}

document.querySelector("main").addEventListener("click", ({ target }) => {
  const mark = target.closest(".mark");
  if (mark) select(items[mark.dataset.at], { focus: "mark" });
});
byId("show-list").onclick = () => showList(!document.body.classList.contains("listing"));
addEventListener("keydown", onKey);
addEventListener("hashchange", selectLinked);
addEventListener("beforeprint", () => byId("appendix").replaceChildren(...appendix()));
addEventListener("beforeunload", (event) => decisions.isAtRisk && event.preventDefault());
// Without this, two tabs on one review would write over each other's work.
addEventListener("storage", ({ key }) => {
  if (key !== `tieout:${data.binding}`) return;
  decisions.load();
  showDecisions(openItems);
});

decisions.load();
setUpTheme();
setUpDialogs();
setUpFilters();
applyFilter();
showDecisions(openItems);
selectLinked();
