"""The record of an approval: a signed in-toto statement of who decided what, about which files."""

from pathlib import Path
from typing import Literal

import msgspec
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from msgspec import Struct, field

from tieout.errors import TieoutError
from tieout.policy.binding import Binding
from tieout.policy.stored import text_of
from tieout.runs.record import envelope
from tieout.runs.record.keys import fingerprint
from tieout.runs.record.seal import STATEMENT_TYPE, Resource
from tieout.writing import write_atomically

APPROVAL_FORMAT = "urn:tieout:approval:1"


class TamperedError(TieoutError):
    """The file is not what its signer wrote."""


class Decided(Struct, frozen=True, kw_only=True):
    """An open item as the approver saw it."""

    id: str
    file: str
    text: str
    found: str
    """The verdict or the rule."""
    decision: Literal["accept", "reject", "undecided"]
    reason: str


class Predicate(Struct, frozen=True, kw_only=True):
    tieout: str
    public_key: str
    approver: str
    time: str
    evidence: list[Resource]
    items: list[Decided]


class Record(Struct, frozen=True, kw_only=True, rename="camel"):
    type: str = field(name="_type", default=STATEMENT_TYPE)
    subject: list[Resource]
    """The documents, with all that they include."""
    predicate_type: str = APPROVAL_FORMAT
    predicate: Predicate

    @property
    def signer(self) -> str:
        return fingerprint(_key(self.predicate.public_key))

    @property
    def binding(self) -> Binding:
        documents, evidence = (
            {file.name: file.digest.get("sha256", "") for file in files}
            for files in (self.subject, self.predicate.evidence)
        )
        return Binding(documents, evidence)


class _Signed(Struct):
    """What a record of any version has."""

    class Predicate(Struct):
        public_key: str

    predicate: Predicate
    format: str = field(name="predicateType")


def resources(digests: dict[str, str]) -> list[Resource]:
    return [Resource(name, {"sha256": digest}) for name, digest in digests.items()]


def write_record(path: Path, record: Record, key: Ed25519PrivateKey) -> None:
    write_atomically(path, envelope.sign(msgspec.json.encode(record), key))


def read_record(path: Path) -> Record:
    """Return the record if its signature holds. Whether its key is trusted is not checked here."""
    text = text_of(path)
    try:
        # Git and formatters change the white space of a committed file.
        stored = msgspec.json.format(text.encode(), indent=2) + b"\n"
        payload = envelope.unverified_payload(stored)
        signed = msgspec.json.decode(payload, type=_Signed)
        if not envelope.is_signed_by(stored, _key(signed.predicate.public_key)):
            raise TamperedError(f"{path.as_posix()} was changed after it was signed")
        if signed.format == APPROVAL_FORMAT:
            return msgspec.json.decode(payload, type=Record)
    except (ValueError, RecursionError) as error:
        raise TamperedError(f"{path.as_posix()} was changed, or is no record of an approval") from error
    if signed.format.startswith(APPROVAL_FORMAT.rstrip("1")):
        raise TieoutError(f"{path}: has the format {signed.format}; upgrade tieout to read it")
    raise TamperedError(f"{path.as_posix()} is signed, but is no record of an approval")


def _key(digits: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(digits))
