"""Guesses a text's language, since words missing from a page in another one show nothing."""

import re
from collections import Counter

from tieout.patterns import lazy_regex

_SAMPLE = 6_000
_SCRIPTS = {
    "ja": lazy_regex("[\u3040-\u30ff]"),
    "zh": lazy_regex("[\u3400-\u9fff]"),
    "ko": lazy_regex("[\uac00-\ud7af]"),
    "cyrillic": lazy_regex("[\u0400-\u04ff]"),
    "other": lazy_regex("[\u0370-\u03ff\u0530-\u1cff]"),
}
_FUNCTION_WORDS = {
    "en": "the of and to is that for with by from are this its has have our we at it be",
    "es": "el los las del y con una por es al más su",
    "pt": "os da dos das em não uma com ao são é",
    "fr": "le les des du et est une dans pour au sur",
    "de": "der die das und ist mit von den für ein im",
    "it": "il di che della gli è nel sono delle",
    "nl": "het een van zijn voor niet op",
}
_LANGUAGE_OF = {word: language for language, found in _FUNCTION_WORDS.items() for word in found.split()}


def language_of(text: str) -> str:
    """Return a code, or nothing if the text does not show its language."""
    sample = re.sub(r"https?://\S+", "", text[:_SAMPLE])
    latin = re.findall("[a-zà-ÿ]+", sample.lower())
    for language, script in _SCRIPTS.items():
        if 2 * len(script.findall(sample)) > max(2, len(latin)):
            return language
    counts = Counter(_LANGUAGE_OF[word] for word in latin if word in _LANGUAGE_OF)
    language, count = counts.most_common(1)[0] if counts else ("", 0)
    return language if 30 * count >= len(latin) else ""
