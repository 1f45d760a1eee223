"""Recognises what tieout itself wrote about a document. It repeats the claims, so it can back none."""

import re
from typing import get_args

from tieout.model.report import Verdict

OWN_OUTPUT = "written by tieout about a document, so it is no evidence"
_HEAD = 2048
_LABEL = "|".join((*get_args(Verdict), "setting"))
_STARTS = (
    r'\{\s*"schema":\s*"tieout\.(?:report|decisions|baseline)/',
    r'\{\s*"\$schema":\s*"[^"]*sarif[^"]*",[^}]{0,200}"name":\s*"tieout"',
    r'\{\s*"payloadType":\s*"application/vnd\.in-toto',
    r"tieout (?:check|audit|check_sentence|find_value): ",
    r"<!-- tieout\.report -->",
    r'<!doctype html>[^!]{0,200}<meta name="generator" content="tieout',
    r'"?kind"?([,;\t])"?id"?\1"?file"?\1"?line"?\1"?col"?\1"?locator"?\1"?text"?\1"?verdict',
    rf'[^\n]{{1,400}}  (?:(?:{_LABEL})  [^\n]+\n    "|(?:error|warning)  [a-z]+(?:-[a-z]+)+\r?\n    )',
    rf"::\w+ file=[^\n]{{1,400}},title=(?:(?:{_LABEL})%3A |[a-z]+(?:-[a-z]+)+::)",
)
_OWN = re.compile("|".join(_STARTS))


def is_own_output(head: str) -> bool:
    """`head` is the start of a file, decoded."""
    return bool(_OWN.match(head[:_HEAD].lstrip("\ufeff")))
