"""Numbers that software's documentation is full of: versions, status codes, limits and workloads."""

import re
from http import HTTPStatus

from tieout.claims.chosen import OUTCOME, is_round
from tieout.model.quantity import Dimension, Quantity
from tieout.numbers.rounding import roundness
from tieout.patterns import lazy_regex
from tieout.text.cues import METRICS
from tieout.text.terms import term_for, term_set, words

SOFTWARE = term_set(
    "python pytorch torch tensorflow cuda cudnn numpy scipy jax java jdk node rust go gcc clang ubuntu "
    "macos windows linux claude gemini gpt llama sonnet opus haiku qwen mistral gemma apache transformers "
    "scikit-learn net jmh jvm openjdk node.js nodejs deno bun ruby php perl swift kotlin scala julia rustc "
    "cargo llvm msvc cmake gradle maven docker kubernetes postgres postgresql mysql sqlite redis pandas "
    "rocm vulkan opengl openssl tls http android ios fedora centos rhel alpine kernel os typescript django "
    "pytest criterion hyperfine peft tokenizers vllm debian gpl lgpl agpl mpl "
    "msrv sdk zig elixir erlang lua cpython pypy"
)
_COMPARED = term_set(
    "python rust go java node deno bun ruby php swift kotlin julia numpy pandas pytorch torch jax tensorflow "
    "postgres postgresql mysql sqlite redis claude gemini gpt llama sonnet opus haiku qwen mistral "
    "gemma zig lua"
)
_NAMED = lazy_regex(r"(?<![\w-])([A-Za-z][\w+.\-]*)(?::? (?:[>≥^~]=? ?)?|[:@])$")
_PACKAGE = lazy_regex(r"[a-z]\w*(?:[-.:/]\w+)+[:@]$")
_PHRASES = {status.value: status.phrase.lower() for status in HTTPStatus}
_STATUS_BEFORE = lazy_regex(
    r"\b(?:HTTP|status(?: codes?)?|(?:error|response) codes?|"
    r"returns?(?: an?)?|responds? with(?: an?)?)\W{1,3}$",
    re.IGNORECASE,
)
_STATUS_AFTER = lazy_regex(r" (?:status|response|error|page|code)\b|\W*$|\W+(?:if|when|with|on|for)\b")
_LIMIT = (
    r"time-?outs?|ttls?|quotas?|deadlines?|defaults?|limit(?:s|ed)?|capp?(?:ed)?|expir\w+|backoff|retention|"
    r"(?:poll\w*|retry|refresh|flush|sampling) (?:interval|delay|period)|warm-?up|cool-?down|"
    r"(?:max(?:imum)?|min(?:imum)?)(?: \w+)? (?:size|length|duration|age|delay|interval)|"
    r"(?:buffer|chunk|page|block|pool|payload|message|heap|cache) size"
)
_LIMIT_BEFORE = lazy_regex(
    rf"\b(?:{_LIMIT})(?: (?:is|are|of|to|at|after|in|value|set|defaults?))*[\s:=(]{{1,3}}$"
    r"|\b(?:every|wait(?:s|ing)?(?: for)?|sleeps?(?: for)?|(?:run|runs|ran|running) for|max\.?|at most|"
    r"(?:connections|threads|clients|users|workers) for) $",
    re.IGNORECASE,
)
_LIMIT_AFTER = lazy_regex(
    rf" (?:\w+ )?(?:{_LIMIT}|payloads?|buffers?|chunks?|blocks?|messages?|files?|inputs?|window|by default|"
    r"delay between|sleep|(?:is|are) (?:supported|allowed|accepted))\b"
    r"|\)? \(default\)",
    re.IGNORECASE,
)
_WORKLOAD = term_set(
    "word row record key entry element item message file line request operation ops step call integer value "
    "string object point vector document event node edge user connection insert query random"
)
_REPEATING = lazy_regex(
    r"\b(?:r[ua]n|retr[iy]|repeat|execut|call|invok|sampl)\w*\b[^,;]*(?<!by )$", re.IGNORECASE
)
_NO_COMPARISON = lazy_regex(r"\W*$|\W{2}| (?:and|each|per|in|with|takes|on|for|to)\b")
_REPLICATES = lazy_regex(r"(?: \w+)? (?:seeds|runs|trials|folds|repeats|repetitions|warm-?ups|rounds)\b")
_OVER = lazy_regex(
    r"\b(?:(?:mean|average|median|best|worst|minimum|min|fastest) of|over|across)(?: the)? $", re.I
)


def is_version(quantity: Quantity, before: str, after: str) -> bool:
    """Recognise "Python: 3.10+", "node >= 18" and `group:library:1.84`."""
    if quantity.unit or quantity.scale != 1 or quantity.signed or quantity.step < 0.01:
        return False
    if _PACKAGE.search(before) and before.endswith("@"):
        return True
    name = _NAMED.search(before)
    if name is None or re.match(r" ?(?:±|\+/-)", after):
        return False
    is_pinned = bool(_PACKAGE.search(before)) and METRICS.isdisjoint(words(name[1])) and "_" not in name[1]
    if term_for(name[1]) not in SOFTWARE:
        return is_pinned and quantity.value >= 1 and before[-1] == ":"
    # "Rust: 412" and "Go: 1.52" may well be a benchmark's results, one language to a line.
    is_open_ended = bool(
        re.search(r"[>≥^~]=? ?$", before) or re.match(r"\+| or (?:later|newer|higher)", after)
    )
    return is_open_ended or (not quantity.whole and term_for(name[1]) not in _COMPARED)


def is_status_code(quantity: Quantity, before: str, after: str) -> bool:
    phrase = _PHRASES.get(int(quantity.value)) if quantity.whole and quantity.unit is None else None
    if phrase is None:
        return False
    is_spelled_out = re.match(rf"\W*(?:with \W?)?{re.escape(phrase)}\b", after.lower())
    return bool(is_spelled_out or (_STATUS_BEFORE.search(before) and _STATUS_AFTER.match(after)))


def is_given(quantity: Quantity, written: str, before: str, after: str) -> bool:
    """Recognise a limit, a default, and how much work a benchmark does or how often it is repeated."""
    if quantity.dimension in (Dimension.TIME, Dimension.SIZE):
        return is_round(quantity) and bool(_LIMIT_BEFORE.search(before) or _LIMIT_AFTER.match(after))
    if quantity.dimension is Dimension.PERCENT:
        return quantity.value == 100 and bool(
            re.match(r" (?:sure|certain|free|open|offline|local|pure)\b", after)
        )
    if quantity.unit is None and quantity.whole and _OVER.search(before) and _REPLICATES.match(after):
        return True
    if quantity.dimension is Dimension.TIMES:
        return written.endswith("times") and bool(_REPEATING.search(before) and _NO_COMPARISON.match(after))
    noun = re.split(r"[,;.:()]", after)[0]
    is_one_digit = quantity.value >= 1000 and quantity.value / _place(quantity) < 10
    return (
        quantity.unit is None
        and is_one_digit
        and not _WORKLOAD.isdisjoint(words(noun)[:2])
        and not re.match(r"(?: \w+){1,2} ?(?:/|per\b|a sec|each sec)", after)
        and OUTCOME.isdisjoint(words(before)[-2:])
    )


def _place(quantity: Quantity) -> float:
    """Return the place value of the last digit that is not zero: 100,000 for "200k"."""
    place = roundness(quantity)
    while quantity.value % (10 * place) == 0:
        place *= 10
    return place
