"""The key with which a person approves. Unlike the key that seals runs, it can have a passphrase."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tieout.errors import TieoutError
from tieout.policy.stored import text_of
from tieout.runs.record.keys import default_key_path, public_path, signing_key
from tieout.writing import write_atomically

_PEM = serialization.Encoding.PEM
_TRIES = 3


def default_approval_key() -> Path:
    return default_key_path().with_name("approval-key.pem")


def create_key(path: Path, passphrase: str) -> Ed25519PrivateKey:
    """Write the key, and its public half beside it. An empty passphrase leaves it unencrypted."""
    public = public_path(path)
    if public == path or os.path.lexists(public):
        raise TieoutError(f"{public}: a new key's public half would replace this; move it, or name another")
    key = Ed25519PrivateKey.generate()
    lock = (
        serialization.BestAvailableEncryption(_encoded(passphrase))
        if passphrase
        else serialization.NoEncryption()
    )
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Nobody else can read the draft, and a link never replaces a key that is there.
    with tempfile.TemporaryDirectory(dir=path.parent) as private:
        draft = Path(private, path.name)
        write_atomically(draft, key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, lock))
        draft.chmod(0o600)
        os.link(draft, path)
    described = key.public_key().public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    write_atomically(public, described)
    return key


def open_key(path: Path, ask_passphrase: Callable[[], str]) -> Ed25519PrivateKey:
    text = text_of(path)
    if "PUBLIC KEY" in text and "PRIVATE KEY" not in text:
        raise TieoutError(f"{path}: is a public key; signing takes the private one")
    if "ENCRYPTED PRIVATE KEY" not in text:
        return signing_key(path)
    for _ in range(_TRIES):
        passphrase = _encoded(ask_passphrase())
        with suppress(ValueError, TypeError, UnsupportedAlgorithm):
            key = serialization.load_pem_private_key(text.encode(), passphrase)
            if isinstance(key, Ed25519PrivateKey):
                return key
            raise TieoutError(f"{path}: not an Ed25519 key")
    raise TieoutError(f"{path}: wrong passphrase")


def _encoded(passphrase: str) -> bytes:
    return passphrase.encode(errors="surrogateescape")
