// Where a reviewer accepts or rejects the selected item.
/** The items that the last press of "The same for…" decided, so that it can be taken back. */
let lastSpread = [];

function formOf(item) {
  const choice = (decision, name) =>
    element("button", { "data-decision": decision, click: () => decide(item, decision) }, name);
  const reason = element("textarea", {
    id: "reason",
    rows: 2,
    maxlength: 2000,
    placeholder: "Why? Enter goes on to the next item",
    "aria-label": "Reason",
    "aria-describedby": "hint",
    input: () => changeDecisions([item], { reason: reason.value }),
    keydown: (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      if (decisions.of(item)) selectUndecided();
    },
  });
  reason.value = decisions.draft(item).reason;
  const spread = () => {
    const { decision, reason } = decisions.draft(item);
    const taken = lastSpread;
    lastSpread = taken.length ? [] : undecidedLike(item);
    if (taken.length) changeDecisions(taken, { decision: "", reason: "" });
    else changeDecisions(lastSpread, { decision, reason });
  };
  return element(
    "div",
    { class: "decide", role: "group", "aria-label": "Your decision" },
    element("div", { class: "actions" }, choice("accept", "Accept"), choice("reject", "Reject"), choice("", "Undo")),
    reason,
    element("p", { id: "hint" }),
    element("button", { id: "alike", class: "alike", click: spread }),
  );
}

function decide(item, decision) {
  if (!item?.open) return;
  changeDecisions([item], { decision });
  if (decision) byId("reason").focus();
}

/** Those that a search or a filter picked out, or else those with the same cause. */
function undecidedLike(item) {
  const alike = isPicked(item) ? listed : openItems.filter((other) => "cause" in item && other.cause === item.cause);
  return alike.filter(VIEWS.Undecided);
}

const isPicked = (item) => (filter.words.length > 0 || filter.labels.size > 0) && listed.includes(item);

function refreshForm(item) {
  if (!item?.open) return;
  const { decision, reason } = decisions.draft(item);
  for (const button of byId("detail").querySelectorAll("[data-decision]")) {
    if (button.dataset.decision) button.setAttribute("aria-pressed", button.dataset.decision === decision);
    else button.hidden = !decision;
  }
  if (byId("reason").value !== reason) byId("reason").value = reason;
  const isLacking = decision && !decisions.of(item);
  const standing = item.around ? `It stays ${item.label}, whatever you decide.` : "It stays in the report.";
  byId("hint").className = isLacking || decisions.isAtRisk ? "needed" : "";
  byId("hint").textContent = isLacking
    ? "To accept it, give a reason."
    : decisions.isAtRisk
      ? "This browser keeps nothing: export before you leave."
      : standing;
  const alike = decisions.of(item) ? undecidedLike(item).length : 0;
  byId("alike").hidden = !alike && !lastSpread.length;
  byId("alike").textContent = lastSpread.length
    ? `Undo it for ${counted(lastSpread.length, "other")}`
    : `The same for ${counted(alike, "other")} ${isPicked(item) ? "in the list" : "with this cause"}`;
}

