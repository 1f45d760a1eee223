// The panel that explains the selected item.
const ORIGINS = {
  measured: "Written by a traced process or a re-run. That shows who wrote it, not that the program is right.",
  retrieved: "The text of a fetched or retrieved page.",
  supplied: "A file that was handed in. How it was made is unknown.",
  generated: "Typed, or written by a model. It verifies nothing.",
};
const PASSING = ["verified", "derived"];
const BARE_NUMBER = /^[-+.\de%]{1,24}$/i;

function legendOf(labels) {
  const rows = labels.flatMap((label) => [element("dt", {}, tagOf(label)), element("dd", {}, MEANINGS[label])]);
  return element("dl", { class: "legend" }, rows);
}

function welcome() {
  const words = openItems.length ? `Go through ${counted(openItems.length, "open item")}` : "Go through the numbers";
  const start = () => (openItems.length ? selectUndecided() : step(1));
  return element(
    "div",
    { class: "body" },
    element("p", {}, items.length ? "Select a marked number to see its evidence." : "No number was found."),
    items.length > 0 && element("p", {}, element("button", { class: "primary", click: start }, words)),
    legendOf(Object.keys(MEANINGS).filter((label) => items.some((item) => item.label === label))),
  );
}

function detailOf(item) {
  const move = (sign, name, click) => element("button", { "aria-label": name, title: name, "data-keep": name, click }, sign);
  const heading = element(
    "div",
    { class: "heading" },
    tagOf(item.label, item.known ? `${item.label} (known)` : item.label),
    move("↑", "Previous", () => step(-1)),
    move("↓", "Next", () => step(1)),
    move("×", "Close", () => select(null)),
  );
  const operands = (item.operands ?? []).map((at) => items[at]);
  const said = item.around ? data.verdicts[item.label] : data.rules[item.title];
  const [causeTitle, cause] = data.causes[item.cause] ?? [];
  // The value that speaks against a claim matters more than where its digits happen to occur.
  const cited = (item.cited ?? []).toSorted((a, b) => (b[0] === "rival") - (a[0] === "rival"));
  const origins = [...new Set(cited.map(([, number]) => data.exhibits[number].origin))];
  const note = (name, words) => element("p", { class: "note" }, element("strong", {}, `${name}: `), withCode(words));
  return element(
    "div",
    { class: `body ${item.label}` },
    heading,
    titleOf(item),
    element("p", { class: "place" }, item.place, item.around && ` · id ${item.id}`),
    item.around && element("blockquote", { dir: "auto" }, inContext(item)),
    element("ul", { class: "reasons" }, item.reasons.map((line) => element("li", {}, line))),
    item.known && element("p", { class: "aside" }, "The baseline holds it."),
    cause && item.around && element("p", { class: "aside" }, `One cause for ${causeTitle}`, !item.reasons.join("; ").startsWith(cause) && `: ${cause}`, "."),
    item.rerun && element("p", { class: "aside" }, item.rerun),
    item.signed && element("p", { class: "signed" }, item.signed),
    operands.length > 0 && element("p", { class: "actions" }, "Computed from", operands.map(linkTo)),
    cited.map((each) => exhibitOf(item, ...each)),
    item.candidates && candidatesOf(item),
    note(`“${item.around || !said ? item.label : item.title}”`, said?.reason ?? MEANINGS[item.label]),
    origins.map((origin) => note(`Origin “${origin}”`, ORIGINS[origin])),
    said && !PASSING.includes(item.label) && note("To mend it", said.remedy),
  );
}

/** The number among its words, with at most `lead` characters before it. */
function inContext({ around: [before, after], title }, lead = Infinity) {
  const kept = before.length > lead ? `…${before.slice(-lead).replace(/^\S{0,12}\s/, "")}` : before;
  return [kept.toWellFormed(), element("b", {}, title), after];
}

function candidatesOf(item) {
  const rows = item.candidates.map(([value, hasValue, place, why]) =>
    element(
      "li",
      {},
      element("strong", {}, value),
      hasValue && element("span", { class: "origin" }, "the claimed value"),
      element("p", {}, element("code", {}, place)),
      element("p", { class: "faint" }, why),
    ),
  );
  const title = element("summary", {}, `${counted(rows.length, "candidate")} weighed`);
  return element("details", { class: "candidates", ...(item.open && { open: "" }) }, title, element("ol", {}, rows));
}

function titleOf(item) {
  const figure = (name, value, style) => element("span", { class: style }, element("small", {}, name), " ", value);
  if (!item.measured) return element("h2", {}, item.title);
  const figures = [figure("Document", item.title, ""), figure("Evidence", item.measured, "measured")];
  return element("h2", { class: "versus" }, figures);
}

function linkTo(item) {
  return element("button", { class: `tag ${item.label}`, title: item.label, click: () => select(item) }, item.title);
}

function roleName(item, role) {
  if (role === "operand") return "Operand";
  if (role === "rival") return item.measured && !PASSING.includes(item.label) ? "The value for this subject" : "Nearest by subject";
  return PASSING.includes(item.label) || item.label === "setting" ? "Backing" : "Where the claimed value occurs";
}

/** The part of a JSON pointer that the neighbours share is shown once, above them. */
function sharedPointer(places) {
  let shared = places.length > 1 && places[0].startsWith("/") ? places[0].replace(/\/[^/]*$/, "") : "";
  while (shared && !places.every((place) => place.startsWith(`${shared}/`))) shared = shared.replace(/\/[^/]*$/, "");
  return shared;
}

/** A path folds between its words. */
function breakable(path) {
  return path.split(/(?<=.[/_])/).flatMap((part) => [part, element("wbr", {})]);
}

function exhibitOf(item, role, number, factor) {
  const { source, origin, lines, computed, more, url, process, plot } = data.exhibits[number];
  const parent = sharedPointer(lines.map(([place]) => place));
  const rows = lines.map(([place, before, value, after]) =>
    element(
      "tr",
      { class: value ? "own" : "" },
      element("th", { scope: "row" }, breakable(place.slice(parent.length))),
      element("td", { class: BARE_NUMBER.test(before + value + after) ? "bare" : "" }, before, value && element("mark", {}, value), after),
    ),
  );
  const isWeb = /^https?:\/\//i.test(url ?? "");
  return element(
    "section",
    { class: "exhibit", "data-role": role },
    element(
      "div",
      {},
      element("h3", {}, roleName(item, role)),
      element("span", { class: "origin", "data-origin": origin, title: ORIGINS[origin] }, origin),
    ),
    computed && element("p", {}, element("strong", {}, computed)),
    source && source !== url && element("p", { class: "faint" }, breakable(`${source} ${parent}`.trim())),
    url && element("p", {}, isWeb ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : url),
    element("table", { class: "lines" }, rows),
    more && element("p", { class: "faint" }, `and ${more} more`),
    process && element("p", { class: "process" }, "Written by ", element("code", {}, process)),
    plot && plotOf(plot, factor, role === "operand" ? undefined : (item.claimed ?? undefined)),
  );
}

/** Paper has no panel, so the reasons follow the document. */
function appendix() {
  const entries = ordered
    .filter((item) => item.open || item.label === "warning")
    .map((item) => {
      const decision = decisions.of(item);
      return element(
        "li",
        {},
        element("p", {}, tagOf(item.label), " ", element("strong", {}, item.title), ` at ${item.place}`),
        element("p", {}, item.reasons.join("; ")),
        item.signed && element("p", {}, item.signed),
        decision && element("p", {}, element("strong", {}, `${PAST[decision]}, unsigned: `), decisions.draft(item).reason),
      );
    });
  return entries.length ? [element("h2", {}, "Open items and warnings"), element("ol", {}, entries)] : [];
}

