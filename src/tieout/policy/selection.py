"""The documents and evidence that a configuration names, and the files that are never evidence."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from tieout.errors import TieoutError
from tieout.evidence.own_files import is_own_file
from tieout.policy.choice import Policy
from tieout.policy.configuration import Pattern
from tieout.policy.configuration_file import OWN

_DOCUMENTS = frozenset(".md .markdown .mdx .qmd .rmd .rst .tex .html .htm .pdf .docx .pptx .ipynb".split())


def default_documents(policy: Policy) -> list[Path]:
    options = policy.configuration.check
    if policy.file is None or not options.documents:
        raise TieoutError(
            f"no document was given; name one, or list `documents` under [check] in {policy.file or OWN}"
        )
    found = [
        file
        for path in _matching(policy, options.documents, "documents")
        for file in (_documents_under(path) if path.is_dir() else [path])
        if not policy.covers(options.exclude, file) and not (file.is_file() and is_own_file(file))
    ]
    if not found:
        raise TieoutError(f"{policy.file}: `documents` in [check] leaves no document to check")
    return list(dict.fromkeys(found))


def default_evidence(policy: Policy) -> list[Path]:
    options = policy.configuration.check
    return [
        p for p in _matching(policy, options.evidence, "evidence") if not policy.covers(options.exclude, p)
    ]


def _matching(policy: Policy, patterns: Sequence[Pattern], key: str) -> list[Path]:
    found: list[Path] = []
    for pattern in patterns:
        matches = _expanded(policy.root, pattern)
        if not matches:
            raise TieoutError(f"{policy.file}: nothing matches `{pattern}`, of `{key}` in [check]")
        found += matches
    return list(dict.fromkeys(found))


def _expanded(root: Path, pattern: Pattern, hidden: bool = False) -> list[Path]:
    spelled = pattern.replace("[", "[[]")
    names = glob.glob(spelled, root_dir=root, recursive=True, include_hidden=hidden)  # noqa: PTH207
    return sorted(root / name for name in names)


def _documents_under(folder: Path) -> list[Path]:
    return [p for p in _expanded(folder, Pattern("**/*")) if p.suffix.lower() in _DOCUMENTS and p.is_file()]


def excluded_evidence(policy: Policy, roots: Sequence[Path]) -> list[Path]:
    """Return what `exclude` names under the roots. A root is itself never left out: someone named it."""
    real = [Path(os.path.realpath(root)) for root in roots]
    found = {
        path: Path(os.path.realpath(path))
        for pattern in policy.configuration.check.exclude
        for path in _expanded(policy.root, pattern, hidden=True)
    }
    return [
        path
        for path, place in found.items()
        if any(map(place.is_relative_to, real)) and not any(root.is_relative_to(place) for root in real)
    ]
