"""Recognises the transcripts among the evidence files by their content, and reads them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tieout.errors import TieoutError
from tieout.evidence.files import EvidenceFile, Unread, path_facets
from tieout.evidence.tree import TreeError
from tieout.model.document import Source
from tieout.model.observation import Observation
from tieout.model.retrieval import Retrieval
from tieout.text.decoding import decode

LARGEST = 200_000_000
"""Bytes. A transcript is held in memory, and read as a log it would pass the model's words."""
INSPECT_SUFFIX = ".eval"
_LARGEST_GUESS = 16_000_000
"""A larger file is parsed as a transcript only on a sure sign, since as a log it is streamed."""
_START = 4_096
_HEAD = 4_000_000
_JSON_START = re.compile(r'[\s\[]*+\{\s*"')
_SIGNS = ('"tool', '"function', '_call"', '"gen_ai.', '"reasoning"', '"task_id"')
_SURE_SIGNS = (
    '"tool_call_id"',
    '"tool_use_id"',
    '"call_id"',
    '"parentUuid"',
    '"parent_tool_use_id"',
    '"session_meta"',
    '"thread.started"',
    '"eval_id"',
    '"gen_ai.operation.name"',
)


@dataclass
class Transcripts:
    files: set[EvidenceFile] = field(default_factory=set)
    """Those that are transcripts, which no other reader may take."""
    sources: list[str] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    retrievals: list[Retrieval] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)


def read_transcripts(files: Sequence[EvidenceFile], documents: Sequence[Source]) -> Transcripts:
    found = Transcripts()
    likely = [file for file in files if _is_likely(file)]
    if not likely:
        return found
    # Most checks have no transcript, and should not pay for loading its readers.
    from tieout.transcripts.copies import Copies
    from tieout.transcripts.formats import transcript_in
    from tieout.transcripts.testimony import Testimony

    copies = Copies(documents)
    for file, facets in zip(likely, path_facets([file.path for file in likely]), strict=True):
        testimony = Testimony(file.path.as_posix(), facets, copies)
        try:
            if file.size > LARGEST:
                raise TieoutError(f"a transcript of over {LARGEST // 10**6} MB; split it")
            with file.open_seekable(LARGEST) as stream:
                transcript = transcript_in(stream)
            if transcript is None:
                continue
            testimony.hear(transcript)
        except (TieoutError, OSError, TreeError, RecursionError) as error:
            cause = "nested too deeply" if isinstance(error, RecursionError) else str(error)
            found.unread.append(Unread(file.path, cause, True))
        else:
            found.sources.append(file.path.as_posix())
            found.observations += testimony.observations()
            found.retrievals += testimony.retrievals
            found.unread += [Unread(file.path, transcript.damage, True)] if transcript.damage else []
            if testimony.has_pictures:
                found.unread.append(Unread(file.path, "figure: numbers in images are not read", False))
        found.files.add(file)
    return found


def _is_likely(file: EvidenceFile) -> bool:
    try:
        with file.open() as stream:
            start = stream.read(_START)
            if file.path.suffix.lower() == INSPECT_SUFFIX and start.startswith(b"PK"):
                return True
            if file.origin == "generated" or not _JSON_START.match(decode(start, errors="replace")):
                return False
            head = decode(start + stream.read(_HEAD), errors="replace")
    except OSError:
        return False  # the reader of numbers reports it
    return any(sign in head for sign in _SURE_SIGNS + (_SIGNS if file.size <= _LARGEST_GUESS else ()))
