"""Puts the page together. Its policy allows its own style and script by their hashes, and nothing else."""

import base64
import hashlib
from importlib.resources import files
from string import Template

import msgspec

from tieout.checked import Checked
from tieout.policy.decisions import DECISIONS_FORMAT
from tieout.render.page import markup
from tieout.render.page.document import Documents
from tieout.render.page.exhibits import Exhibits
from tieout.render.page.items import items_of
from tieout.render.page.overview import overview
from tieout.render.summary import MEANINGS
from tieout.render.text import printable
from tieout.rules.catalogue import explanations

_STYLES = ("theme.css", "frame.css", "document.css", "detail.css", "print.css")
_SCRIPTS = ("shared.js", "decisions.js", "plot.js", "detail.js", "form.js", "list.js", "main.js")
"""They run as one module, in this order."""


def as_html(checked: Checked, approve_command: str = "tieout approve DOC...") -> str:
    """`approve_command` is what signs the exported decisions, without its `--decisions`."""
    report, examination = checked.report, checked.examination
    exhibits = Exhibits(examination.collection.observations)
    data = {
        "items": items_of(checked, exhibits),
        "exhibits": exhibits.exhibits,
        "series": exhibits.plots.series,
        "meanings": MEANINGS,
        "rules": {finding.rule: explanations().get(finding.rule) for finding in report.findings},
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
        decision=report.decision,
        overview=overview(report),
        articles="\n".join(articles),
        # Without "<", nothing in the data can end its element.
        data=msgspec.json.encode(data).decode().replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
