"""Tells when two commands ran the same experiment, and what each was told."""

import hashlib
import posixpath
import re
from collections.abc import Iterator

from tieout.evidence.facets import is_name, name_facets
from tieout.model.observation import Facet, FacetKind
from tieout.runs.provenance.history import Command
from tieout.runs.provenance.intake import Intakes
from tieout.runs.provenance.work import COPIERS
from tieout.text.grids import is_numeric

_SEED = re.compile(r"seed|random[-_]?state|^(?:trial|rep|repeat|attempt|run)(?:[-_]?(?:id|index))?$", re.I)
_DESTINATION = re.compile(
    r"^(?:o|tag|(?:out|output|log|save|results?)(?:[-_]?(?:dir|file|path))?|run[-_]name)$", re.I
)
_SEED_IN_CODE = re.compile(rb"((?:seed|random_?state|default_rng|Random)\w*['\"]?\s*[=(:]\s*)\d+", re.I)
_SEED_BY_PLACE = re.compile(rb"(?:seed|rng|random)[^\n]*?(?:argv\[|\$\{?)(\d)", re.I)


class Experiments:
    def __init__(self, intakes: Intakes) -> None:
        self._intakes = intakes
        self._identities: dict[Command, str] = {}

    def arguments(self, command: Command) -> list[tuple[str, str]]:
        """Return names and values, without the script and without where results go."""
        scripts = self._intakes.of(command).scripts
        code = b"\n".join(text.content for text in scripts.values())
        seeds = {int(place) for place in _SEED_BY_PLACE.findall(code)}
        written = [passage.path for passage in command.passages.values()]
        found, name, place = [], "", 0
        for part in command.argv[1:]:
            path = posixpath.normpath(posixpath.join(command.cwd, part))
            if path in scripts or (name == "c" and "-c" in scripts):
                name, place = "", 0
                continue
            place += 1
            if re.match(r"--?[A-Za-z]|\w[\w.]*=", part):
                found += [(name, "")] if name else []
                name, has_value, part = part.lstrip("-").partition("=")
                if not has_value:
                    continue
            is_destination = _DESTINATION.match(name) or any(
                other == path or (other.startswith(f"{path}/") and path != command.cwd) for other in written
            )
            if not is_destination:
                found.append((name or ("seed" if place in seeds else ""), part))
            name = ""
        return [*found, *([(name, "")] if name else []), *sorted(command.env.items())]

    def facets(self, command: Command) -> Iterator[Facet]:
        """What a command was told says whose its results are: `--model small`."""
        if command.tool in COPIERS:
            return
        for path in list(self._intakes.of(command).scripts)[:1]:
            if path.startswith("/"):
                yield Facet("script", posixpath.splitext(posixpath.basename(path))[0])
        for name, value in self.arguments(command):
            if value and is_numeric(value):
                yield Facet(name.lower() or "argument", value, FacetKind.PARAMETER)
            elif is_name(value or name) and "/" not in value and name not in command.env:
                yield from name_facets(name or "argument", value or name)

    def identity(self, command: Command) -> str:
        """The same for the same code, data and arguments, whatever the seed."""
        if command not in self._identities:
            intake = self._intakes.of(command)
            parts = (
                command.tool,
                [pair for pair in self.arguments(command) if not _SEED.search(pair[0])],
                sorted(_SEED_IN_CODE.sub(rb"\1", text.content) for text in intake.scripts.values()),
                sorted({read.sha256 or read.path for read in intake.inputs}),
                sorted(
                    hashlib.sha256(passage.content).hexdigest()
                    if passage.is_whole
                    else str(passage.writes[0].n)
                    for passage in intake.passages
                    if not passage.is_pipe or passage.writes[0].file == command.stdin
                ),
            )
            self._identities[command] = hashlib.sha256(repr(parts).encode()).hexdigest()
        return self._identities[command]
