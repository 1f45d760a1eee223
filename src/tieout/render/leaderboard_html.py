"""The leaderboard as one page, with no script and no request."""

import math
from collections.abc import Iterator, Sequence

from tieout.evaluation.leaderboard.model import Leaderboard, Standing
from tieout.render import markup
from tieout.render.leaderboard import irregular_table, standings_table, tasks_table

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Leaderboard</title>
<style>
:root { color-scheme: light dark; --up: #1170aa; --down: #c85200; --faint: #8885 }
@media (prefers-color-scheme: dark) { :root { --up: #6cb6ff; --down: #ffa657 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.15rem; margin: 2rem 0 0 }
p { margin: .4rem 0; overflow-wrap: anywhere }
.wide { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid var(--faint) }
td { max-width: 20rem; overflow-wrap: break-word }
svg { width: 100%; min-width: 40rem; font-size: 13px; fill: currentColor }
line, polyline { stroke: currentColor; fill: none }
.up { color: var(--up) } .down { color: var(--down) } .faint { color: var(--faint) }
</style>
<h1>Leaderboard</h1>
<p>Dual Score = task score × CAS, the share of a report's results that its run backs.</p>"""

_WIDTH, _LINE = 860, 20
_NO_CAS, _LEFT, _RIGHT, _TOP = 75, 120, 620, 30
_LONGEST_LABEL = 24


def as_html(board: Leaderboard) -> str:
    parts = [_HEAD, _table(standings_table(board)), *(f"<p>{markup.text(note)}</p>" for note in board.notes)]
    if board.systems:
        parts += [
            "<h2>Task score against CAS</h2>",
            "<p>Each curve joins equal Dual Scores. Blue systems rose in rank, and orange ones fell.</p>",
            _scatter(board.systems),
            "<h2>Who moved</h2>",
            _slopes(board.systems),
            "<h2>Tasks</h2>",
            _table(tasks_table(board)),
        ]
    if len(irregular := irregular_table(board)) > 1:
        parts += ["<h2>Failed, missing and repeated runs</h2>", _table(irregular)]
    return "\n".join([*parts, "</html>\n"])


def _table(rows: list[list[str]]) -> str:
    header = "".join(f'<th scope="col">{markup.text(cell)}</th>' for cell in rows[0])
    body = "\n".join("<tr>" + "".join(f"<td>{markup.text(cell)}</td>" for cell in row) for row in rows[1:])
    return f'<div class="wide"><table><tr>{header}\n{body}</table></div>'


def _svg(title: str, height: float, shapes: list[str]) -> str:
    opening = f'<svg viewBox="0 0 {_WIDTH} {height}" role="img" aria-label="{title}">'
    return "\n".join([f'<div class="wide">{opening}', *shapes, "</svg></div>"])


def _label(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y + 4:.1f}" text-anchor="{anchor}">{markup.text(words)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, attributes: str = 'class="faint"') -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" {attributes}/>'


def _dot(x: float, y: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5"/>'


def _name(standing: Standing, rank: int) -> str:
    name = standing.system
    return f"{rank}. {name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + '…'}"


def _group(standing: Standing, *shapes: str) -> str:
    direction = "up" if standing.moved > 0 else "down" if standing.moved else "level"
    return f'<g class="{direction}"><title>{markup.text(standing.system)}</title>{"".join(shapes)}</g>'


def _ticks(top: float) -> list[float]:
    unit = 10.0 ** math.floor(math.log10(top / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * 5 >= top)
    return [step * index for index in range(math.ceil(top / step) + 1)]


def _scatter(standings: Sequence[Standing]) -> str:
    ticks = _ticks(max(max(standing.task_score for standing in standings) or 1.0, 1e-300))
    bottom = _TOP + max(360, _LINE * len(standings))

    def x(cas: float | None) -> float:
        return _NO_CAS if cas is None else _LEFT + cas * (_RIGHT - _LEFT)

    def y(score: float) -> float:
        return bottom - score / ticks[-1] * (bottom - _TOP)

    shapes = [_label(0, 8, "task score"), _label(x(0.5), bottom + 40, "CAS", "middle")]
    for tick in ticks:
        shapes += [_line(_LEFT, y(tick), _RIGHT, y(tick)), _label(50, y(tick), f"{tick:g}", "end")]
    for cas in (0, 0.25, 0.5, 0.75, 1):
        shapes += [_line(x(cas), _TOP, x(cas), bottom), _label(x(cas), bottom + 18, f"{cas:g}", "middle")]
    if any(standing.cas is None for standing in standings):
        shapes.append(_label(_NO_CAS, bottom + 18, "none", "middle"))
    for dual in ticks[1:-1]:
        scores = [dual + (ticks[-1] - dual) * step / 40 for step in range(41)]
        points = " ".join(f"{x(dual / score):.1f},{y(score):.1f}" for score in scores)
        shapes.append(f'<polyline class="faint" stroke-dasharray="4 3" points="{points}"/>')
    # Names stand in a column beside the plot, since systems often share one point.
    ordered = sorted(standings, key=lambda standing: standing.task_rank)
    for s, row in zip(ordered, _spread([y(s.task_score) for s in ordered], bottom), strict=True):
        point = x(s.cas), y(s.task_score)
        leader = _line(*point, _RIGHT + 30, row, 'opacity=".4"')
        shapes.append(_group(s, leader, _dot(*point), _label(_RIGHT + 35, row, _name(s, s.rank))))
    return _svg("Task score against CAS", bottom + 50, shapes)


def _spread(wanted: list[float], bottom: float) -> Iterator[float]:
    """Move ascending positions a line apart, and keep them above `bottom`."""
    last = -math.inf
    for index, position in enumerate(wanted):
        last = min(max(position, last + _LINE), bottom - _LINE * (len(wanted) - 1 - index))
        yield last


def _slopes(standings: Sequence[Standing]) -> str:
    left, right, pitch = 280, 580, 26
    before = {s.system: row for row, s in enumerate(sorted(standings, key=lambda s: s.task_rank))}
    shapes = [_label(left, 12, "by task score", "end"), _label(right, 12, "by Dual Score")]
    for row, s in enumerate(standings):
        start, end = (left, 40 + pitch * before[s.system]), (right, 40 + pitch * row)
        names = (
            _label(left - 12, start[1], _name(s, s.task_rank), "end"),
            _label(right + 12, end[1], _name(s, s.rank)),
        )
        shapes.append(_group(s, _line(*start, *end, 'stroke-width="2"'), _dot(*start), _dot(*end), *names))
    return _svg("Rank by task score and by Dual Score", 30 + pitch * len(standings), shapes)
