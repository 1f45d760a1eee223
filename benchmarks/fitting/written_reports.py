"""Turns the model-written reports in `reports/` into labelled cases, in the form that the scorer reads.

A file is a report, and then its pages, each under a line `=== address | title`. Every number of the report
but a year, a marker or part of a name is true, unless a mark before its digits says otherwise.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

FOLDER = Path(__file__).parent / "reports"
LABELS = {"d": "derived", "u": "unsupported", "n": "not_claim", "": "supported"}
_PAGE = re.compile(r"^=== (\S+) \| (.*)\n", re.MULTILINE)
_MARK = re.compile(r"\{[dun]\}")
_NUMBER = re.compile(
    r"\[\^?[\d, -]+\]|https?://[^\s)]+|^[# ]*\d+\.[\d ]|(?<![A-Za-z])[A-Za-z]+-?\d[\d.]*"
    r"|(?:\{(?P<mark>[dun])\})?(?P<digits>\d+(?:[.,]\d+)*)"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


def labelled(report: str) -> Iterator[dict[str, object]]:
    for at, line in enumerate(report.split("\n"), 1):
        for found in _NUMBER.finditer(line):
            if found["digits"] and (found["mark"] or not _YEAR.fullmatch(found["digits"])):
                yield {
                    "line": at,
                    "col": len(_MARK.sub("", line[: found.start("digits")])) + 1,
                    "text": found["digits"],
                    "label": LABELS[found["mark"] or ""],
                    "place": "table" if line.startswith("|") else "prose",
                }


def write_case(name: str, text: str, folder: Path) -> None:
    report, *parts = _PAGE.split(text)
    pages = [
        {"url": url, "title": title, "raw_content": content.strip()}
        for url, title, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    case = {"id": name, "suite": "sources", "document": "report.md", "evidence": ["search.json"]}
    (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / name / "report.md").write_text(_MARK.sub("", report), encoding="utf-8")
    (folder / name / "search.json").write_text(json.dumps({"results": pages}))
    (folder / name / "case.json").write_text(json.dumps(case | {"numbers": [*labelled(report)]}))


def write_cases(folder: Path) -> None:
    for file in sorted(FOLDER.glob("*.txt")):
        write_case(file.stem, file.read_text(encoding="utf-8"), folder)
