"""What Word and PowerPoint draw alike: text in shapes, charts, SmartArt and pictures."""

from collections.abc import Iterator

from tieout.documents.gaps import IMAGE
from tieout.documents.office.charts import read_chart
from tieout.documents.office.equations import spell
from tieout.documents.office.package import Element, Part, children, content, find, name_of, value
from tieout.documents.office.runs import Run, phrase_of
from tieout.documents.transcript import Transcript
from tieout.model.document import BlockKind

EMBEDDED = "an embedded object, such as a workbook or an old equation, is not read"


def runs_of(paragraph: Element, part: Part) -> Iterator[Run]:
    for child in content(paragraph):
        name = name_of(child)
        if name == "br":
            yield Run("\n")
        elif name == "m":
            yield Run(" ; ".join(map(spell, child)), is_math=True)
        elif name == "r" or (name == "fld" and not value(child, "type").startswith(("slidenum", "datetime"))):
            properties, text = find(child, "rPr"), find(child, "t")
            shift = value(properties, "baseline").strip("0.%")
            script = "" if not shift else "_" if shift.startswith("-") else "^"
            url = part.target(find(properties, "hlinkClick"))
            yield Run("" if text is None else text.text or "", script, url=url if ":" in url else "")


def read_graphic(graphic: Element, part: Part, place: str, transcript: Transcript) -> list[str]:
    """Read a chart or SmartArt, and return the reasons why anything else is left unread."""
    name = name_of(graphic)
    if name == "chart":
        return read_chart(part.follow(graphic).root, place, transcript)
    if name == "relIds":
        data = part.follow(graphic, "dm")
        for point in children(find(data.root, "ptLst"), "pt"):
            for paragraph in children(find(point, "t"), "p"):
                if (phrase := phrase_of(runs_of(paragraph, data))).chars:
                    transcript.block(BlockKind.ITEM, phrase, [(0, place)], 1)
        return []
    return [EMBEDDED if name in ("oleObj", "OLEObject") else IMAGE]


def label_of(graphic: Element) -> str:
    return {"chart": "chart", "relIds": "SmartArt"}.get(name_of(graphic), "")
