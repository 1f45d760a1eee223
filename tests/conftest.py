import json
import os
import sys
import sysconfig
from pathlib import Path

import pytest
from hypothesis import settings

import tieout

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write text, bytes or JSON data to a file under a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def check(write):
    """Check a document against evidence, given as file names with their contents."""

    def check(text, files=None, name="paper.md", **options):
        Path("results").mkdir(exist_ok=True)
        for file, content in (files or {}).items():
            write(f"results/{file}", content)
        return tieout.check(write(name, text), evidence="results", **options)

    return check


@pytest.fixture(autouse=True)
def own_key(tmp_path, monkeypatch):
    """No test touches the user's signing key, or sees their keys to models."""
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def on_path(monkeypatch):
    """Shells find the `tieout` and `python` of the environment that runs the tests."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def offline_pip(monkeypatch):
    """pip builds and installs tieout for real, and borrows its dependencies from this environment."""
    monkeypatch.setenv("PYTHONPATH", sysconfig.get_path("purelib"))
    for name in ("NO_INDEX", "NO_DEPS", "IGNORE_INSTALLED", "DISABLE_PIP_VERSION_CHECK"):
        monkeypatch.setenv(f"PIP_{name}", "1")
    for name in ("NO_BUILD_ISOLATION", "COMPILE"):
        monkeypatch.setenv(f"PIP_{name}", "0")  # pip reads both as "whether to do it"
