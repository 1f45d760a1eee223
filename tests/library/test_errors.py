from pathlib import Path

import pytest
from support import ROOT

import tieout
from tieout.errors import needing

CALLS = {
    "check": tieout.check,
    **{
        f"check's {name}": lambda bad, name=name: tieout.check("paper.md", **{name: bad})
        for name in ("evidence", "run", "trust", "notes", "plan", "config", "baseline")
    },
    "audit": tieout.audit,
    "verify": tieout.verify,
    "verify's trust": lambda bad: tieout.verify(ROOT / "tests/fixtures/run-1", trust=bad),
    "run's out": lambda bad: tieout.run(["true"], out=bad),
    "run's input": lambda bad: tieout.run(["true"], out="run", input=bad),
    "run's mounts": lambda bad: tieout.run(["true"], out="run", mounts=bad),
    "evaluate": lambda bad: tieout.evaluate(bad, ["true"], out="run"),
    "bench's out": lambda bad: tieout.bench(list, out=bad),
    "store": lambda bad: tieout.SourceStore(bad).add("Grid storage grew by a third."),
    "context": lambda bad: tieout.context(Path(bad if isinstance(bad, str) else "gone")),
}
NO_PATHS = ["a\0b", "x" * 5000, "\ud800", "paper.md/below", "", b"paper.md", 3, {"loss": 0.4}, [None]]


@pytest.mark.parametrize("call", CALLS)
def test_what_is_no_path_raises_the_one_exception(write, call):
    write("paper.md", "The loss is 0.418.")
    for bad in NO_PATHS:
        with pytest.raises(tieout.TieoutError):
            CALLS[call](bad)


def test_a_missing_extra_says_how_to_install_it():
    advice = r"reading it needs the extra 'tables': .* pip install \"\.\[tables\]\""
    with pytest.raises(tieout.TieoutError, match=advice), needing("tables", "reading it"):
        import no_such_module  # noqa: F401
