"""Finds the figures of a page and removes their text: the ticks of an axis are no claims."""

from collections.abc import Iterable

from tieout.documents.pdf.lines import CAPTION, is_prose, runs_of
from tieout.documents.pdf.page import Box, Line, Page, around

_SMALLEST = 36
"""In points. Icons and badges are smaller."""
_DENSE = 0.16
"""Where text covers more of a drawing than this, the drawing only frames it."""


def remove_figures(page: Page) -> int:
    """Return how many there are."""
    drawing = page.drawing
    images = [image for image in _clusters(drawing.images) if min(image.width, image.height) > _SMALLEST / 3]
    if not (drawing.rules or drawing.shapes or drawing.curves):
        return len(images)
    runs = runs_of(page.words)
    captions = [run for run in runs if (label := CAPTION.match(run.text)) and not label["table"]]
    if not (captions or drawing.curves or drawing.inserts):
        return len(images)
    marks = (*drawing.rules, *drawing.shapes, *drawing.curves, *drawing.inserts)
    plots = [
        area
        for area in _clusters(mark for mark in marks if mark.area < 0.6 * page.box.area)
        if min(area.width, area.height) > _SMALLEST and _is_figure(area, page, runs, captions)
    ]
    labels = [run for run in runs if not CAPTION.match(run.text) and not _is_sentence(run)]
    gone: set[int] = set()
    for plot in plots:
        for run in _labels_of(plot, labels, [run for run in runs if is_prose(run)]):
            gone.update(map(id, run.words))
        page.sideways = [word for word in page.sideways if not plot.meets(word.box, _SMALLEST * 1.5)]
    page.words = [word for word in page.words if id(word) not in gone]
    return len(_clusters([*plots, *images]))


def _clusters(boxes: Iterable[Box]) -> list[Box]:
    clusters: list[Box] = []
    for box in sorted(boxes, key=lambda box: -box.width - box.height):
        while met := [cluster for cluster in clusters if cluster.meets(box, 3)]:
            clusters = [cluster for cluster in clusters if cluster not in met]
            box = around([box, *met])
        clusters.append(box)
    return clusters


def _is_sentence(run: Line) -> bool:
    return is_prose(run) and sum(word.text.islower() for word in run.words) >= 6


def _is_figure(area: Box, page: Page, runs: list[Line], captions: list[Line]) -> bool:
    inside = [word for word in page.words if area.holds(word)]
    covered = sum(word.box.area for word in inside) / area.area
    near = Box(area.left, area.top - 40, area.right, area.bottom + 40)
    if covered > _DENSE or any(
        (label := CAPTION.match(run.text)) and label["table"] and near.meets(run.box)
        for run in runs
        if not captions
    ):
        return False
    below = Box(area.left, area.bottom, area.right, area.bottom + 60)
    is_captioned = any(below.meets(caption.box) for caption in captions)
    # Rounded corners make curves too, but such a frame is as large as the whole.
    curves = [curve for curve in page.drawing.curves if area.meets(curve) and curve.area < 0.9 * area.area]
    is_plotted = (
        any(min(curve.width, curve.height) > _SMALLEST / 2 for curve in curves)
        or len(curves) > len(inside) + 5
    )
    has_ticks = sum(area.meets(rule) and max(rule.width, rule.height) < 6 for rule in page.drawing.rules) >= 4
    is_inserted = any(map(area.meets, page.drawing.inserts))
    is_table = sum(len(run.words) >= 3 for run in runs if area.holds(run.words[0])) >= 3 and not curves
    return is_plotted or ((is_captioned or is_inserted) and (has_ticks or not is_table))


def _labels_of(plot: Box, candidates: list[Line], prose: list[Line]) -> list[Line]:
    """Return the text within a plot, the ticks around it, and the titles around those."""
    found: list[Line] = []
    for _ in range(2):
        found = [
            run
            for run in candidates
            if plot.holds(run.words[0])
            or (
                plot.meets(run.box, run.size)
                and plot.left - 5 * run.size < run.left
                and run.right < plot.right + 5 * run.size
                and not any(_ends_paragraph(run, line) for line in prose)
            )
        ]
        plot = around([plot, *(run.box for run in found)])
    return found


def _ends_paragraph(run: Line, line: Line) -> bool:
    return (
        run.size == line.size
        and 0 <= run.base - line.base < 1.6 * run.size
        and abs(run.left - line.left) < 2 * run.size
    )
