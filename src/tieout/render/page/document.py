"""The documents as markup, with a button for each number and each finding."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tieout.model.document import Block, BlockKind, Cell, Document, Entry, Table, Text
from tieout.model.report import Report
from tieout.model.statement import Statement
from tieout.render import markup
from tieout.render.entries import label_of
from tieout.render.page.inline import inline
from tieout.render.page.marks import Marks, blocks_of, texts_of

_SHEET = re.compile(r"(?:page|slide|cell) \d+")
_MOST_LETTERS_IN_A_FIGURE = 6
_CLASSES = {BlockKind.CAPTION: "caption", BlockKind.FORMULA: "formula", BlockKind.OUTPUT: "output"}


class Documents:
    """A button's `data-at` counts the report's claims, and then its findings."""

    def __init__(self, report: Report, statements: Sequence[Statement]) -> None:
        self._report, self._statements = report, statements
        self._marks = Marks(statements)
        self._flagged: set[int] = set()

    def article(self, document: Document) -> str:
        parts = [f'<p class="file">{markup.text(document.name)}</p>', *self._blocks(document)]
        return f"<article>{''.join(parts)}{self._references(document)}</article>"

    def remainder(self) -> str:
        """Return what has no place in the articles that were made, so that nothing goes unseen."""
        rows = []
        for at in self._marks.left_over():
            statement, claim = self._statements[at], self._report.claims[at]
            sentence, (start, end) = statement.sentence.text, statement.extent
            number = self._number(at, markup.text(sentence[start:end] or claim.text))
            words = markup.text(sentence[:start]) + number + markup.text(sentence[end:])
            rows.append(f'<p dir="auto">{words} <span class="cite">{markup.text(claim.file)}</span></p>')
        rows += [
            f'<p class="flags">{self._flag(number)} {markup.text(finding.message)}</p>'
            for number, finding in enumerate(self._report.findings)
            if number not in self._flagged
        ]
        return f'<article><p class="file">Outside the text above</p>{"".join(rows)}</article>' if rows else ""

    def _blocks(self, document: Document) -> Iterator[str]:
        flags: defaultdict[int, list[int]] = defaultdict(list)
        for number, at in blocks_of(self._report.findings, document.blocks).items():
            flags[at].append(number)
        captions = [
            block.text.chars.strip()
            for block in document.blocks
            if isinstance(block, Block) and block.kind is BlockKind.CAPTION
        ]
        depth, sheet = 0, ""
        for at, block in enumerate(document.blocks):
            wanted = min(_nesting(block), depth + 1)
            yield "</li></ul>" * (depth - wanted) + ("<ul>" if wanted > depth else "</li>" * (wanted > 0))
            yield "<li>" * (wanted > 0)
            depth = wanted
            if (on := _sheet_of(block)) and on != sheet:
                yield f'<p class="sheet">{(sheet := on)}</p>'
            yield self._table(block, captions) if isinstance(block, Table) else self._paragraph(block)
            if buttons := [self._flag(number) for number in flags[at] if number not in self._flagged]:
                yield f'<p class="flags">{" ".join(buttons)}</p>'
        yield "</li></ul>" * depth

    def _paragraph(self, block: Block) -> str:
        html = self._inline(block.text)
        if not html.strip():
            return ""
        if block.kind is BlockKind.HEADING:
            level = min(max(block.depth, 1) + 1, 6)
            return f'<h{level} dir="auto">{html}</h{level}>'
        key = f'<span class="cite">[{markup.text(block.key)}]</span> ' if block.key else ""
        style = f' class="{_CLASSES[block.kind]}"' if block.kind in _CLASSES else ""
        return f'<p{style} dir="auto">{key}{html}</p>'

    def _table(self, table: Table, captions: Sequence[str]) -> str:
        rows = table.rows
        if not rows:
            return ""
        head = max((cell.rows for cell in rows[0]), default=1)
        if head == 1 and len(rows) > 2 and any(cell.columns > 1 for cell in rows[0]):
            head += not any(map(_is_figure, rows[1]))
        body = "".join(
            f"<tr>{''.join(self._cell(cell, 'th' if at < head else 'td') for cell in row)}</tr>"
            for at, row in enumerate(rows)
        )
        is_shown = not table.caption or any(caption and caption in table.caption for caption in captions)
        caption = "" if is_shown else f"<caption>{markup.text(table.caption)}</caption>"
        return f'<div class="wide"><table>{caption}{body}</table></div>'

    def _cell(self, cell: Cell, tag: str) -> str:
        attributes = f' colspan="{cell.columns}"' * (cell.columns > 1) + f' rowspan="{cell.rows}"' * (
            cell.rows > 1
        )
        style = ' class="figure"' * _is_figure(cell)
        return f"<{tag}{attributes}{style}>{self._inline(cell.text)}</{tag}>"

    def _references(self, document: Document) -> str:
        cited = {key for block in document.blocks for text in texts_of(block) for _, key, _ in text.citations}
        entries = [entry for entry in document.entries if entry.is_printed or entry.key in cited]
        items = "".join(map(self._reference, entries))
        return f'<ul class="references" aria-label="References">{items}</ul>' if items else ""

    def _reference(self, entry: Entry) -> str:
        words = self._inline(entry.text) or markup.text(entry.title)
        return f'<li dir="auto"><span class="cite">[{markup.text(entry.key)}]</span> {words}</li>'

    def _inline(self, text: Text) -> str:
        return inline(text, self._marks.take(text), self._number)

    def _number(self, at: int, html: str) -> str:
        label = label_of(self._report.claims[at])
        return f'<button class="mark {label}" data-at="{at}" tabindex="-1" title="{label}">{html}</button>'

    def _flag(self, number: int) -> str:
        self._flagged.add(number)
        finding, at = self._report.findings[number], len(self._report.claims) + number
        return (
            f'<button class="mark flag {finding.severity}" data-at="{at}" tabindex="-1" '
            f'title="{finding.severity}">{markup.text(finding.rule)}</button>'
        )


def _nesting(block: Block | Table) -> int:
    return max(block.depth, 1) if isinstance(block, Block) and block.kind is BlockKind.ITEM else 0


def _is_figure(cell: Cell) -> bool:
    chars = cell.text.chars
    return bool(re.match(r"[^\w]*\d", chars)) and sum(map(str.isalpha, chars)) <= _MOST_LETTERS_IN_A_FIGURE


def _sheet_of(block: Block | Table) -> str:
    """Return the page, slide or notebook cell on which a block begins."""
    first = next((text.pieces[0] for text in texts_of(block) if text.pieces), None)
    sheet = _SHEET.match(first.span.position.locator or "") if first else None
    return sheet[0] if sheet else ""
