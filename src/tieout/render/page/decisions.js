// The reviewer's decisions. They are kept under the hash of the documents and evidence, so a page
// about anything else starts afresh.
const DECISIONS_FILE = "tieout-decisions.json";
const PAST = { accept: "accepted", reject: "rejected" };

const decisions = {
  entries: new Map(),
  reviewer: "",
  isAtRisk: false,

  load() {
    const kept = storage.read(data.binding);
    this.entries = new Map(wellFormed(kept?.decisions).map((entry) => [entry.id, entry]));
    this.reviewer = typeof kept?.reviewer === "string" ? kept.reviewer : "";
  },

  save() {
    const kept = { reviewer: this.reviewer, decisions: [...this.entries.values()] };
    this.isAtRisk = !storage.write(data.binding, kept);
  },

  /** What has been entered for an item, finished or not. */
  draft(item) {
    return this.entries.get(item.id) ?? { id: item.id, decision: "", reason: "" };
  },

  /** "accept", "reject" or nothing. To accept takes a reason. */
  of(item) {
    const { decision, reason } = this.draft(item);
    return item.open && (decision === "reject" || reason.trim()) ? decision : "";
  },

  change(targets, changes) {
    for (const item of targets) this.entries.set(item.id, { ...this.draft(item), ...changes });
    this.save();
  },

  toFile() {
    const made = openItems.filter((item) => this.of(item)).map((item) => this.draft(item));
    const file = {
      schema: data.schema,
      binding: data.binding,
      reviewer: this.reviewer.trim().toWellFormed(),
      decisions: made.map(({ id, decision, reason }) => ({ id, decision, reason: reason.trim().toWellFormed() })),
    };
    return `${JSON.stringify(file, null, 2)}\n`;
  },

  /** Adds an exported file's decisions to those made here, and says what came of it. */
  addFile(text) {
    let file = null;
    try {
      file = JSON.parse(text);
    } catch {
      // It is refused below.
    }
    if (file?.schema !== data.schema) return "That is not a file of decisions from this page.";
    if (file.binding !== data.binding) return "Those decisions are about other documents or other evidence.";
    const undecided = new Set(openItems.filter((item) => !this.of(item)).map((item) => item.id));
    const entries = wellFormed(file.decisions);
    const added = entries.filter((entry) => undecided.has(entry.id));
    for (const entry of added) this.entries.set(entry.id, entry);
    this.save();
    const rest = entries.length - added.length;
    return `Loaded ${counted(added.length, "decision")}.${rest ? ` Left out ${rest}, decided here or not open.` : ""}`;
  },
};

function wellFormed(entries) {
  return (Array.isArray(entries) ? entries : [])
    .filter((entry) => typeof entry?.id === "string" && ["accept", "reject", ""].includes(entry.decision))
    .map(({ id, decision, reason }) => ({ id, decision, reason: typeof reason === "string" ? reason : "" }));
}

function exportState() {
  const count = (decision) => openItems.filter((item) => decisions.of(item) === decision).length;
  const unfinished = openItems.filter((item) => decisions.draft(item).decision && !decisions.of(item)).length;
  const lacking = unfinished ? ` (${unfinished} for want of a reason)` : "";
  const outlook = count("accept") < openItems.length ? " An approval passes only when every item is accepted." : "";
  return `${count("accept")} accepted, ${count("reject")} rejected, ${count("")} undecided${lacking}.${outlook}`;
}

function downloadDecisions() {
  const address = URL.createObjectURL(new Blob([decisions.toFile()], { type: "application/json" }));
  element("a", { href: address, download: DECISIONS_FILE }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  decisions.isAtRisk = false;
}

