"""Adds the outputs of notebooks to the evidence for their prose."""

import re
from collections.abc import Sequence
from operator import or_
from pathlib import Path

from msgspec.structs import replace

from tieout.evidence.collection import Collection, Wanted, read_files
from tieout.evidence.facets import is_name
from tieout.evidence.files import EvidenceFile
from tieout.model.document import Document, Output
from tieout.model.observation import Facet, Observation, Record

# Shorter literals, such as 0.5 or 100, are as likely to equal a computed value by chance.
_TELLING_LITERAL = re.compile(r"(?<![\w.])(?:0?\.0*[1-9]\d+|[1-9]\d*\.\d*[1-9]0*)(?![\d.])")


def add_outputs(documents: Sequence[Document], wanted: Wanted, collection: Collection) -> None:
    collection.unreadable += (gap for document in documents for gap in document.missing_outputs)
    outputs = {output.name + output.suffix: output for document in documents for output in document.outputs}
    if not outputs:
        return
    contents = {name: output.text.encode(errors="replace") for name, output in outputs.items()}
    files = [EvidenceFile(Path(name), len(data), data, is_stream=True) for name, data in contents.items()]
    # Prose may repeat an output word for word, which does not make the output a draft of it.
    read = read_files(files, [], wanted._replace(documents=(), progress=None))
    collection.observations += _attributed(read.observations, outputs)
    collection.sources += [output.name for output in outputs.values()]
    collection.skipped += read.skipped
    collection.unreadable += read.unreadable
    collection.occurring = list(map(or_, collection.occurring, read.occurring))


def _attributed(observations: list[Observation], outputs: dict[str, Output]) -> list[Observation]:
    """A section says whose its values are, as a folder does. A value that the code spells out was typed."""
    literals = {name: _literals_in(output.code) for name, output in outputs.items()}
    records: dict[tuple[Record, bool], Record] = {}
    found = []
    for observation in observations:
        record = observation.record
        output, is_typed = outputs[record.source], abs(observation.value) in literals[record.source]
        if (record, is_typed) not in records:
            titles = [
                Facet(f"section {at}", title) for at, title in enumerate(output.headings) if is_name(title)
            ]
            origin = "generated" if is_typed else record.origin
            records[record, is_typed] = replace(
                record, source=output.name, facets=(*titles, *record.facets), origin=origin
            )
        found.append(replace(observation, record=records[record, is_typed]))
    return found


def _literals_in(code: str) -> set[float]:
    """A comment that notes the result is not where it came from."""
    return set(map(float, _TELLING_LITERAL.findall(re.sub(r"(?m)(?:^|\s)#.*", "", code))))
