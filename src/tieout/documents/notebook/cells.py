"""The parts of nbformat 4 that are read."""

import msgspec
from msgspec import Struct

from tieout.errors import TieoutError

MOST_CELLS = 10_000
VERSION = 4

Lines = str | list[str]


def joined(lines: Lines) -> str:
    return "".join(lines).replace("\r\n", "\n")


class Shown(Struct):
    """One thing in several forms."""

    plain: Lines = msgspec.field(default="", name="text/plain")
    html: Lines = msgspec.field(default="", name="text/html")
    markdown: Lines = msgspec.field(default="", name="text/markdown")
    latex: Lines = msgspec.field(default="", name="text/latex")
    json: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="application/json")
    png: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="image/png")
    jpeg: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="image/jpeg")
    svg: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="image/svg+xml")
    plotly: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="application/vnd.plotly.v1+json")

    @property
    def is_figure(self) -> bool:
        return any(map(len, (self.png, self.jpeg, self.svg, self.plotly)))


class Result(Struct):
    output_type: str
    text: Lines = ""
    data: Shown = msgspec.field(default_factory=Shown)
    execution_count: int | None = None
    ename: str = ""


class Metadata(Struct):
    tags: list[str] = []


class Cell(Struct):
    cell_type: str
    source: Lines = ""
    execution_count: int | None = None
    outputs: list[Result] = []
    metadata: Metadata = msgspec.field(default_factory=Metadata)


class _Notebook(Struct):
    nbformat: int
    cells: list[Cell] = []


def cells_of(text: str) -> list[Cell]:
    if not text.lstrip().startswith("{"):
        raise TieoutError("is not a notebook, whatever its name says")
    try:
        notebook = msgspec.json.decode(text, type=_Notebook)
    except msgspec.ValidationError as error:
        raise TieoutError(f"is JSON, but not a notebook ({error})") from error
    except msgspec.DecodeError as error:
        cause = "has a merge conflict" if "\n<<<<<<< " in text else "is damaged or cut short"
        raise TieoutError(f"the notebook {cause} ({error})") from error
    if notebook.nbformat != VERSION:
        raise TieoutError(f"has nbformat {notebook.nbformat}; save it in Jupyter, which writes {VERSION}")
    if len(notebook.cells) > MOST_CELLS:
        raise TieoutError(f"has more than the limit of {MOST_CELLS:,} cells")
    return notebook.cells
