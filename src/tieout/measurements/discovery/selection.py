"""Chooses the documents to audit, and the files that are evidence for them."""

import os
import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath
from typing import NamedTuple

from tieout.evidence.own_files import is_own_file
from tieout.measurements.discovery.inventory import Inventory
from tieout.measurements.discovery.kinds import Kind, kind_of, vendored_folder
from tieout.measurements.discovery.mentions import DATA_NAMES, mentions_in
from tieout.measurements.discovery.producers import Producers
from tieout.model.report import Skipped
from tieout.text.own_output import OWN_OUTPUT

FEW_FILES, FEW_BYTES = 50, 1_000_000
"""A project with no more other data than this has all of it read."""


class Selection(NamedTuple):
    documents: list[str]
    results: list[str]
    skipped: list[Skipped]


def select(inventory: Inventory, producers: Producers, folder: str) -> Selection:
    """Documents come from under `folder`, and results from the whole project."""
    repository, by_kind = inventory.repository, inventory.by_kind
    named = set(_named_by([path for path in by_kind[Kind.DOCUMENT] if path.startswith(folder)], inventory))
    inventory.ignored_results = [path for path in named if path not in inventory.files]
    reports = [path for path in by_kind[Kind.DOCUMENT] if _is_output(path, producers)]
    documents = [path for path in by_kind[Kind.DOCUMENT] if path.startswith(folder) and path not in reports]
    results = [*by_kind[Kind.RESULT], *reports, *_declared(inventory), *sorted(named)]
    results = [p for p in results if not _is_settings(p) or p in named or producers.is_named_as_output(p)]
    results += [path for path in by_kind[Kind.DATA] if producers.is_named_as_output(path)]
    chosen = set(results)
    rest = [path for path in by_kind[Kind.DATA] if path not in chosen and not _is_settings(path)]
    if len(rest) <= FEW_FILES and _size_of(rest, inventory) <= FEW_BYTES:
        results, rest = results + rest, []

    own = [p for p in (*documents, *results) if repository.holds(p) and is_own_file(repository.root / p)]
    documents, results = ([path for path in paths if path not in own] for paths in (documents, results))

    left = [(path, "excluded by the configuration") for path in inventory.excluded]
    left += [(path, OWN_OUTPUT) for path in own]
    left += [(path, "its name is not UTF-8; rename it") for path in inventory.misnamed]
    left += [(path, kind.value) for kind in (Kind.CHANGELOG, Kind.INTERNAL) for path in by_kind[kind]]
    left += [(vendored_folder(path), Kind.VENDORED.value) for path in by_kind[Kind.VENDORED]]
    left = [(path, reason) for path, reason in left if path.startswith(folder)]
    left += [(path, "data that nothing shows to be a result") for path in rest]
    left += [
        (path, "a link out of the project, or to nothing")
        for path in (*documents, *results)
        if not repository.holds(path) and os.path.lexists(repository.root / path)
    ]
    return Selection(
        _distinct(documents, inventory),
        _distinct(sorted(results), inventory),
        [Skipped(source=repository.shown(path), reason=reason) for path, reason in dict.fromkeys(left)],
    )


def _is_output(document: str, producers: Producers) -> bool:
    """Recognise a table that a tool exported. A README stays a document, whatever updates it."""
    is_among_results = "result" in document.lower() and not basename(document).lower().startswith("readme")
    return is_among_results and producers.is_named_as_output(document)


def _is_settings(path: str) -> bool:
    return path.endswith((".yml", ".yaml")) and not re.search(r"result|metric|score", path.lower())


def _size_of(paths: list[str], inventory: Inventory) -> int:
    repository = inventory.repository
    return sum((repository.root / path).stat().st_size for path in paths if repository.holds(path))


def _named_by(documents: list[str], inventory: Inventory) -> Iterator[str]:
    """An ignored result counts too once a document points at it, so that it can be called uncommitted."""
    data = set(inventory.by_kind[Kind.DATA])
    for document in documents:
        for mention in mentions_in(inventory.text(document), DATA_NAMES):
            if path := inventory.files.named(mention, dirname(document)):
                yield from [path] * (path in data and not _is_settings(path))
                continue
            for path in (normpath(join(folder, mention.path)) for folder in (dirname(document), "")):
                if path[0] not in "./" and kind_of(path) is Kind.RESULT and inventory.repository.holds(path):
                    yield from [path] * (not _is_excluded(path, inventory))


def _is_excluded(path: str, inventory: Inventory) -> bool:
    return any(pattern.covers(path) for pattern in inventory.configuration.audit.exclude)


def _declared(inventory: Inventory) -> Iterator[str]:
    repository = inventory.repository
    for measurement in inventory.configuration.measurement:
        for pattern in measurement.outputs:
            listed = [path for path in repository.files if pattern.covers(path)]
            # A folder may hold its script and its README beside the results.
            yield from (p for p in listed if p == pattern or kind_of(p) not in (Kind.SCRIPT, Kind.DOCUMENT))
            if not listed and repository.holds(pattern):
                yield str(pattern)


def _distinct(paths: list[str], inventory: Inventory) -> list[str]:
    """Keep one name for each file, and its own rather than a link's."""
    repository = inventory.repository
    root = repository.root.resolve()
    real = ((root / path).resolve().relative_to(root).as_posix() for path in paths if repository.holds(path))
    return list(dict.fromkeys(real))
