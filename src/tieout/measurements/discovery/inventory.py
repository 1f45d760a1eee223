"""Sorts a repository's files, and reads those that may name others."""

import re
from collections import defaultdict
from functools import cached_property

from tieout.measurements.discovery.commands import Command, commands_in
from tieout.measurements.discovery.kinds import Kind, kind_of
from tieout.measurements.discovery.mentions import DATA_NAMES, Files, Mention, mentions_in, tail_of
from tieout.measurements.repository import Repository
from tieout.policy.configuration import Configuration

_NOT_UNICODE = re.compile("[\ud800-\udfff]")
_TAKEN_WITH_A_FOLDER = frozenset(".md .markdown .mdx .rst .docx .pptx".split())
_NAMED_ONE_BY_ONE = frozenset(".txt .tex .html .htm .pdf".split())


class Inventory:
    def __init__(self, repository: Repository, configuration: Configuration) -> None:
        self.repository = repository
        self.configuration = configuration
        self.excluded: list[str] = []
        self.misnamed: list[str] = []
        """Documents and results whose names no report could hold."""
        self.by_kind: defaultdict[Kind, list[str]] = defaultdict(list)
        self.files = Files(repository.files)
        self.ignored_results: list[str] = []
        """Files that git ignores, and that a document names as results."""
        self._texts: dict[str, str] = {}
        options = configuration.audit
        for path in repository.files:
            kind = kind_of(path)
            if any(pattern.covers(path) for pattern in options.exclude):
                self.excluded += [path] * (kind is Kind.DOCUMENT)
            elif not path.isascii() and _NOT_UNICODE.search(path):
                self.misnamed += [_NOT_UNICODE.sub("?", path)] * (kind in (Kind.DOCUMENT, Kind.RESULT))
            elif options.include and self._is_included(path):
                self.by_kind[Kind.DOCUMENT].append(path)
            else:
                self.by_kind[kind].append(path)

    def _is_included(self, path: str) -> bool:
        """Text, LaTeX, HTML and PDF are often inputs, parts or products of a build, so they must be named."""
        suffix = path[path.rfind(".") :].lower()
        return suffix in _TAKEN_WITH_A_FOLDER | _NAMED_ONE_BY_ONE and any(
            pattern.covers(path) and (suffix in _TAKEN_WITH_A_FOLDER or pattern.lower().endswith(suffix))
            for pattern in self.configuration.audit.include
        )

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self.repository.text(path)
        return self._texts[path]

    @cached_property
    def commands(self) -> list[Command]:
        """Those of Makefiles and CI files come before those of documents, which may be mere examples."""
        return [
            command
            for kind in (Kind.COMMANDS, Kind.DOCUMENT)
            for path in self.by_kind[kind]
            for command in commands_in(path, self.text(path), kind is Kind.DOCUMENT)
        ]

    @cached_property
    def data_named_by_scripts(self) -> dict[str, list[tuple[str, Mention]]]:
        """By file name. A name with a part to fill in is listed under `*`."""
        found = defaultdict(list)
        candidates = [path for kind in (Kind.RESULT, Kind.DATA, Kind.DOCUMENT) for path in self.by_kind[kind]]
        tails = {tail_of(path) for path in (*candidates, *self.ignored_results)}
        for script in self.by_kind[Kind.SCRIPT]:
            for mention in mentions_in(self.text(script), DATA_NAMES, tails):
                found["*" if "*" in mention.name else mention.name].append((script, mention))
        return dict(found)
