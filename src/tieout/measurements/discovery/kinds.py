"""What a file is, as far as its path tells."""

import re
from enum import Enum, auto
from functools import cache
from posixpath import splitext

from tieout.evidence import compression
from tieout.evidence.files import BINARY_SUFFIXES, DATA_SUFFIXES
from tieout.text.scripts import SCRIPT_SUFFIXES

CODE_SUFFIXES = SCRIPT_SUFFIXES | frozenset(
    ".ipynb .cs .fs .kt .scala .swift .hpp .cxx .zig .php .mts".split()
)
TABLE_SUFFIXES = frozenset(
    {*BINARY_SUFFIXES, *compression.SUFFIXES, ".pkl", ".feather", ".h5", ".xls", ".ods"}
)
"""Data that is not text. Some of it cannot be read, which the report must own up to."""
_DOCUMENT_SUFFIXES = frozenset(".md .markdown .mdx .rst".split())
_OFFICE_DOCUMENT = re.compile(
    r"(?:(?:docs?|papers?|reports?|slides|talks?)/(?:.*/)?)?(?!~\$|.*template)[^/]+\.(?:docx|pptx)"
)
"""Elsewhere such files are a program's inputs, more often than not."""

_VENDORED = re.compile(
    r"_?vendor(?:ed|s)?|third[-_]?party|3rd[-_]?party|node_modules|bower_components|extern(?:als?)?|_?deps|"
    r"site-packages|\.?venv|pods"
)
_TEST_DATA = re.compile(r"_*(?:fixtures?|test[-_]?data|snapshots?|mocks?|goldens?|locales?|i18n|schemas?)_*")
_TESTS = re.compile(r"_*(?:tests?|spec)_*")
_HIDDEN_BUT_READ = frozenset(".github .gitlab .circleci .ci .benchmarks .asv .eval_results".split())
_CHANGELOG = re.compile(
    r"(?:change[-_ ]?logs?|changes|history|news|release[-_ ]?notes?|releases|whats[-_]?new|newsfragments)"
    r"(?:[-_.](?:v?\d[\w.-]*|d|old|archive|[a-z]{2}(?:[-_][a-z]{2})?))?"
)
_NOT_FOR_USERS = re.compile(
    r"(?:licen[cs]e|copying|notice|authors|contributing|contributors|code[-_]of[-_]conduct|security|"
    r"(?:pull_request|issue)_template|agents|claude|todo)(?:[-_.](?:mit|apache|[a-z]{2}(?:[-_][a-z]{2})?))?"
)
_SETTINGS = re.compile(
    r"package|.*[-.]lock|composer|deno|tsconfig.*|jsconfig|manifest|renovate|cmakelists|robots|llms|"
    r"(?:.*[-_])?(?:requirements|constraints)(?:[-_].*)?|(?:.*[-_.])?(?:conf|configs?|settings|schema)|"
    r"(?:special_)?token(?:s_map|izer)|added_tokens|vocab|merges|.*\.index"
)
_COMMANDS = re.compile(
    r"(?:^|/)(?:(?:gnu)?makefile|justfile|package\.json|[^/]+\.mk|\.gitlab-ci\.yml|\.travis\.yml|"
    r"azure-pipelines\.yml|\.circleci/config\.yml|\.github/workflows/[^/]+\.ya?ml)$"
)
MEASURING = re.compile(
    r"bench|(?<![a-z])eval|measur|(?<![a-z])perf(?!ect)|profil|experiment|timing|latenc|throughput|speed|"
    r"accuracy|scor(?:e|ing)"
)
_RESULTS = re.compile(
    rf"{MEASURING.pattern}|result|metric|report|summar|criterion|hyperfine|jmh|mlruns|wandb|tfevents|"
    r"trainer_state|(?<![a-z])(?:logs?|runs?|outputs?|out|stats|records|asv)(?![a-z])"
)
_INPUTS = re.compile(r"data(?:sets?)?|inputs?|corpus|corpora|samples?|assets|static|resources|prompts")


class Kind(Enum):
    DOCUMENT = auto()
    SCRIPT = auto()
    TEST = auto()
    COMMANDS = auto()
    """A Makefile, a CI file or the like."""
    RESULT = auto()
    DATA = auto()
    """Could be a result, but its name does not say so."""
    OTHER = auto()
    # These are left alone, and the report says so.
    CHANGELOG = "a changelog tells of the past"
    VENDORED = "vendored code is other people's"
    INTERNAL = "not written for the project's users"


def kind_of(path: str) -> Kind:
    lower = path.lower()
    folder, _, name = lower.rpartition("/")
    stem, suffix = splitext(name)
    place = _kind_of_folder(folder)
    if place is Kind.VENDORED:
        return place
    if suffix in _DOCUMENT_SUFFIXES or name in ("readme", "readme.txt") or _OFFICE_DOCUMENT.fullmatch(lower):
        if place is Kind.CHANGELOG or _CHANGELOG.fullmatch(stem):
            return Kind.CHANGELOG
        # docs/agents.md is a page about agents. Their instructions are in capitals, or at the top.
        is_page = bool(folder) and stem in ("agents", "claude") and path.rpartition("/")[2].islower()
        is_internal = place in (Kind.INTERNAL, Kind.TEST) or (_NOT_FOR_USERS.fullmatch(stem) and not is_page)
        return Kind.INTERNAL if is_internal or "_template" in folder else Kind.DOCUMENT
    if place is Kind.INTERNAL:
        return Kind.OTHER
    if suffix in CODE_SUFFIXES:
        is_test = place is Kind.TEST or stem.startswith("test_") or stem.endswith(("_test", ".test", ".spec"))
        return Kind.TEST if is_test and not MEASURING.search(stem) else Kind.SCRIPT
    if _COMMANDS.search(lower):
        return Kind.COMMANDS
    if name.startswith(".") or _SETTINGS.fullmatch(stem) or _NOT_FOR_USERS.fullmatch(stem):
        return Kind.OTHER
    return _kind_of_data(folder, name, suffix, place)


def _kind_of_data(folder: str, name: str, suffix: str, place: Kind) -> Kind:
    is_named = place is Kind.RESULT or bool(_RESULTS.search(name))
    if suffix in compression.SUFFIXES:
        suffix = splitext(re.sub(r"(?:\.\d+)?\.\w+$", "", name))[1]  # as in train.log.1.gz
    if suffix in DATA_SUFFIXES or suffix in BINARY_SUFFIXES:
        return Kind.RESULT if is_named else Kind.OTHER if place is Kind.TEST else Kind.DATA
    if suffix in TABLE_SUFFIXES or "tfevents" in name:
        return Kind.RESULT if is_named else Kind.OTHER
    # MLflow's metrics, and results named after a model, have no real suffix.
    is_bare = not suffix[1:].isalpha() and not suffix[1:2].isalpha()
    return Kind.RESULT if is_bare and re.search(r"(?:^|/)(?:results?|metrics)(?:/|$)", folder) else Kind.OTHER


@cache
def _kind_of_folder(folder: str) -> Kind:
    """The innermost name that says anything decides: `benchmarks/data` holds inputs, not results."""
    if not folder:
        return Kind.OTHER
    above, _, name = folder.rpartition("/")
    outer = _kind_of_folder(above)
    if outer in (Kind.VENDORED, Kind.INTERNAL):
        return outer
    if _VENDORED.fullmatch(name):
        return Kind.VENDORED
    if _TEST_DATA.fullmatch(name) or (name.startswith(".") and name not in _HIDDEN_BUT_READ):
        return Kind.INTERNAL
    if _CHANGELOG.fullmatch(name):
        return Kind.CHANGELOG
    if _RESULTS.search(name):
        return Kind.RESULT
    if _TESTS.fullmatch(name):
        return Kind.TEST
    is_input = _INPUTS.fullmatch(name) and outer is Kind.RESULT and "result" not in above
    return Kind.DATA if is_input or _SETTINGS.fullmatch(name) else outer


def vendored_folder(path: str) -> str:
    parts = path.split("/")
    depth = next(at for at, name in enumerate(parts) if _VENDORED.fullmatch(name.lower()))
    return "/".join(parts[: depth + 1])
