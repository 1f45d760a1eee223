"""Puts words that are in no file to the project's evidence."""

from collections.abc import Sequence
from pathlib import Path

from tieout.claims.aliases import Aliases
from tieout.documents.loading import document_from
from tieout.evidence.files import find_files
from tieout.examination import Examination, examine
from tieout.matching.candidates import values_for
from tieout.model.judgement import Candidate
from tieout.policy.choice import choose_policy
from tieout.policy.enforcement import enforce
from tieout.policy.selection import default_evidence, excluded_evidence

SENTENCE = "sentence.md"


def examine_sentence(text: str, evidence: Sequence[Path]) -> Examination:
    """The working folder gives the configuration, and the evidence if none is named.

    Of a folder only the data files count: the document that the sentence is from may lie there too.
    """
    policy = choose_policy(True, Path())
    roots = [*evidence] or default_evidence(policy) or [Path()]
    files = [root for root in roots if root.is_file()]
    named, unread = find_files(files, data_only=False)
    folders = [root for root in roots if root not in files]
    found = examine(
        [document_from(SENTENCE, text.encode(errors="replace"))],
        folders,
        held=named,
        data_only=True,
        without=[*excluded_evidence(policy, folders), *files],
        policy=policy,
    )
    for entry in unread:
        found.collection.skip(entry)
        found.skipped.append(found.collection.skipped[-1])
    enforce(found)
    return found


def measured_values(subject: str, found: Examination) -> list[Candidate]:
    configuration = found.policy.configuration
    allowed = [o for o in found.collection.observations if o.record.origin in configuration.origins]
    stated = configuration.aliases
    meant = (target for name, target in stated.items() if Aliases({name: target}).terms(subject))
    return values_for(" ".join([subject, *meant]), allowed) if allowed else []
