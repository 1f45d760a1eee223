"""title-mismatch: a reference's label does not describe the page behind its address."""

import re
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from tieout.model.citation import Reference
from tieout.model.retrieval import Excerpt
from tieout.patterns import lazy_regex
from tieout.rules.facts import Breach, Facts
from tieout.rules.sources.names import NameFinder, is_named
from tieout.rules.sources.pages import Pages, name_of, quoted
from tieout.text.language import language_of
from tieout.text.terms import CJK, term_set, terms, words

_FEWEST_WORDS = 3
"""A shorter label names an author or a site."""
_OPENING = 1_500
"""Characters in which a page says what it is about."""
_IN_TITLE = 0.5
_IN_OPENING = 0.66
_PARTS = lazy_regex(r"(?<=[^\WA-Z]{2})\. |\)\.? | [-–—|] |[|_“”\"]")
_AUTHORS = lazy_regex(r"\bet al\b|\b[A-Z]\.(?:,| &| and| [A-Z]| \(|$)|^(?:[A-Z][\w-]+ [A-Z][\w-]+, ){2}")
_GENRES = term_set(
    "report article page overview guide blog post news official website site paper analysis pdf "
    "announcement summary documentation homepage january february march april may june july august "
    "september october november december press release study survey review write writeup coverage "
    "independent original full detailed latest recent source interview"
)
_NO_TITLE = lazy_regex(
    r"just a moment|access denied|attention required|not found|forbidden|captcha|are you a (?:ro)?bot|"
    r"\b(?:sign|log) ?in\b|untitled|microsoft (?:word|powerpoint)|\.(?:pdf|docx?|html?|indd)$|^https?:",
    re.IGNORECASE,
)


def check(facts: Facts) -> Iterator[Breach]:
    pages = Pages(facts)
    names = NameFinder(pages.prose)
    for reference in facts.claims.references if facts.retrievals else ():
        if not (reference.is_title and reference.url):
            continue
        excerpts = pages.named_by(reference)
        titles = [
            excerpt.title for excerpt in excerpts if excerpt.title and not _NO_TITLE.search(excerpt.title)
        ]
        if titles and _is_mislabelled(reference, titles, excerpts, pages, names):
            yield Breach(
                reference.span,
                f"{name_of(reference)} is labelled {quoted(reference.label)}, "
                f"but the page's title is {quoted(titles[0])}",
            )


def _is_mislabelled(
    reference: Reference, titles: list[str], excerpts: Sequence[Excerpt], pages: Pages, names: NameFinder
) -> bool:
    host, _, path = unquote(reference.url).partition("#")[0].partition("//")[2].lower().partition("/")
    opening = " ".join(excerpt.text[:_OPENING] for excerpt in excerpts[:4])
    language = language_of(reference.label) or pages.language
    if not language or language != language_of(f"{titles[0]} {opening}"):
        return False
    label, title = _content(reference.label, host), _content(" ".join(titles), host)
    parts = [part for part in _PARTS.split(reference.label) if not _AUTHORS.search(part)]
    described = [found for part in parts if len(found := _content(part, host)) >= _FEWEST_WORDS]
    if not described:
        return False
    whole = pages.in_full([reference], language)
    if whole and _names_another(max(parts, key=len), title - label, whole, names):
        return True
    if _claims_no_title(reference, host):
        return False
    if any(
        len(own := _content(part, host)) > 1 and own <= label for t in titles for part in _PARTS.split(t)[:1]
    ):
        return False
    if len(title) < _FEWEST_WORDS:
        # "Home" or "Annual report" says too little: only the whole text can show the label wrong.
        if not whole:
            return False
        opening = " ".join(excerpt.text for excerpt in whole)
    heading = title | _content(path, host)
    known = heading | _content(opening, host)
    return not any(
        _share(part, heading) >= _IN_TITLE or _share(part, known) >= _IN_OPENING for part in described
    )


def _claims_no_title(reference: Reference, host: str) -> bool:
    """A link such as "one driver's account" or "Depotweekly's own tests" says what kind of source it is."""
    owner = re.fullmatch(r"(\w{3,})[’']s (.+)", reference.label)
    if owner and owner[1].lower() in host:
        return owner[2].islower()
    return not (reference.is_listed or reference.key) and reference.label.islower()


def _names_another(label: str, only_in_title: set[str], page: Sequence[Excerpt], names: NameFinder) -> bool:
    """Catch one company's annual report labelled as another's, where most words agree."""
    named = names.in_label(label)
    return bool(named and only_in_title) and not any(is_named(name, page) for name in named)


def _content(text: str, host: str) -> set[str]:
    """Return the words that say what a text is about, without the site's name."""
    pairs = {term for term in terms(text) if re.match(f"[{CJK}]", term)} if not text.isascii() else set()
    return {word for word in words(text) if len(word) > 1 and word not in host} - _GENRES | pairs


def _share(wanted: set[str], found: set[str]) -> float:
    """Words that begin alike count as one: "economy" and "economic"."""
    beginnings = {word[:5] for word in found}
    return sum(word[:5] in beginnings for word in wanted) / len(wanted)
