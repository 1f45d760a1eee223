"""Ed25519 keys: the user's own, made on first use, and those that the user trusts."""

import hashlib
import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import click
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from tieout.errors import TieoutError
from tieout.writing import write_atomically

_PEM = serialization.Encoding.PEM


def default_key_path() -> Path:
    return Path(click.get_app_dir("tieout")) / "signing-key.pem"


def public_path(private: Path) -> Path:
    return private.with_name(f"{private.stem}.pub")


def fingerprint(key: Ed25519PublicKey) -> str:
    """Return the key's id, as securesystemslib and other in-toto tools compute it."""
    described = {
        "keytype": "ed25519",
        "keyval": {"public": key.public_bytes_raw().hex()},
        "scheme": "ed25519",
    }
    return hashlib.sha256(json.dumps(described, separators=(",", ":")).encode()).hexdigest()


def signing_key(path: Path) -> Ed25519PrivateKey:
    """Load the key, or make it if there is none."""
    if not path.exists():
        _create(path)
    if os.name == "posix" and path.stat().st_mode & 0o077:
        raise TieoutError(f"{path}: others can read this signing key; run chmod 600 on it")
    with suppress(ValueError, TypeError, UnsupportedAlgorithm):
        key = serialization.load_pem_private_key(path.read_bytes(), password=None)
        if isinstance(key, Ed25519PrivateKey):
            return key
    raise TieoutError(f"{path}: not an unencrypted Ed25519 private key in PEM")


def _create(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    key = Ed25519PrivateKey.generate()
    # A link appears whole or not at all, and of two first runs at once only one makes it.
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft, suppress(FileExistsError):
        draft.write(key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)
        public = key.public_key().public_bytes(_PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
        write_atomically(public_path(path), public)


def is_fingerprint(text: str) -> bool:
    return re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()) is not None


def trusted_fingerprint(given: str | os.PathLike[str]) -> str:
    """Take a public key's file, or its fingerprint."""
    if isinstance(given, str) and is_fingerprint(given):
        return given.strip().lower()
    try:
        key = serialization.load_pem_public_key(Path(given).read_bytes())
    except OSError as error:
        raise TieoutError(f"{given}: {error.strerror}; give a public key's file or fingerprint") from error
    except (ValueError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, Ed25519PublicKey):
        raise TieoutError(f"{given}: not an Ed25519 public key in PEM; the signer's is the .pub file")
    return fingerprint(key)


def own_fingerprint() -> str | None:
    path = public_path(default_key_path())
    return trusted_fingerprint(path) if path.is_file() else None
