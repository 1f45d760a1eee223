"""Puts the page together. Its policy allows its own style and script by their hashes, and nothing else."""

import base64
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from string import Template
from typing import get_args

import msgspec

from tieout.checked import Checked
from tieout.model.report import Verdict
from tieout.policy.decisions import DECISIONS_FORMAT
from tieout.render import markup
from tieout.render.page.document import Documents
from tieout.render.page.exhibits import Exhibits
from tieout.render.page.items import items_of
from tieout.render.page.overview import overview
from tieout.render.text import printable
from tieout.rules.catalogue import explanations

_STYLES = ("theme.css", "frame.css", "document.css", "detail.css", "print.css")
_SCRIPTS = ("shared.js", "decisions.js", "plot.js", "detail.js", "form.js", "list.js", "main.js")
"""They run as one module, in this order."""
_LONG = 1_000
"""Past this many items only what is in view is laid out, at the price of a scroll bar that guesses."""


def as_html(checked: Checked, approve_command: str) -> str:
    """`approve_command` signs the exported decisions, once it has `--decisions`. It is empty if none can."""
    report, examination = checked.report, checked.examination
    exhibits = Exhibits(examination.collection.observations)
    items, causes = items_of(checked, exhibits)
    data = {
        "items": items,
        "causes": causes,
        "exhibits": exhibits.exhibits,
        "series": exhibits.plots.series,
        "verdicts": _explained(get_args(Verdict)),
        "rules": _explained(finding.rule for finding in report.findings),
        "schema": DECISIONS_FORMAT,
        "binding": checked.binding.digest,
        "command": printable(approve_command),
    }
    documents = Documents(report, examination.statements)
    articles = [*map(documents.article, examination.documents), documents.remainder()]
    names = [document.name.rpartition("/")[2] for document in examination.documents]
    style, script = ("".join(map(_read, names)) for names in (_STYLES, _SCRIPTS))
    return Template(_read("page.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        title=markup.text(", ".join(names[:2]) + f" and {len(names) - 2} more" * (len(names) > 2)),
        size="long" if len(items) > _LONG else "",
        decision=report.decision,
        overview=overview(report, has_open_items=bool(checked.items)),
        articles="\n".join(articles),
        # Without "<", nothing in the data can end its element.
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    )


def _explained(names: Iterable[str]) -> dict[str, dict[str, str]]:
    known = explanations()
    return {
        name: {"reason": known[name].reason, "remedy": known[name].remedy} for name in names if name in known
    }


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
