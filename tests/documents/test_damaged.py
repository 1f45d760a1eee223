"""Files that are not what their names promise. PDFs have tests of their own."""

import io
import zipfile

import docx
import nbformat
import pptx
import pytest
from support import command_line

import tieout
from tieout import InMemory
from tieout.archives import COMPOUND_FILE

ENCRYPTED = COMPOUND_FILE + bytes(1000) + "EncryptedPackage".encode("utf-16-le")
PDF = b"%PDF-1.7\n%%EOF\n"
NOTEBOOK = nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("Text")])).encode()
CIPHER = bytes(range(255, 0, -1))
MAIN = {"docx": "word/document.xml", "pptx": "ppt/presentation.xml"}


def blank(kind):
    {"docx": docx.Document, "pptx": pptx.Presentation}[kind]().save(stream := io.BytesIO())
    return stream.getvalue()


def with_main_part(kind, *chunks):
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(blank(kind))) as old,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in set(old.namelist()) - {MAIN[kind]}:
            new.writestr(name, old.read(name))
        with new.open(MAIN[kind], "w") as part:
            part.writelines(chunks)
    return stream.getvalue()


OFFICE = {
    "is damaged or cut short": lambda kind: blank(kind)[:9000],
    "is encrypted; save a copy without a password": lambda _: ENCRYPTED,
    "Office 97-2003": lambda _: COMPOUND_FILE + bytes(1000),
    "is not (DOCX|PPTX), whatever its name says": lambda _: PDF,
    "correct its extension": lambda kind: blank("pptx" if kind == "docx" else "docx"),
    "is empty": lambda _: b"",
    "has no text": blank,
    "is not valid XML": lambda kind: with_main_part(kind, b"<document><body>"),
    "unpacks to more than the limit of 100 MB": lambda kind: with_main_part(kind, *[bytes(10**6)] * 101),
    "XML nodes": lambda kind: with_main_part(kind, *[b"<a/>" * 10**5] * 41),
    "declares XML entities": lambda kind: with_main_part(kind, b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'),
    "nested past the limit": lambda kind: with_main_part(kind, b"<a>" * 3000, b"</a>" * 3000),
}


@pytest.mark.parametrize("kind", MAIN)
@pytest.mark.parametrize("cause", OFFICE)
def test_an_office_file_is_refused_with_its_cause(kind, cause):
    with pytest.raises(tieout.TieoutError, match=rf"^report\.{kind}: .*{cause}"):
        tieout.check(InMemory(f"report.{kind}", OFFICE[cause](kind)))


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.ipynb", NOTEBOOK[:-20], "is damaged or cut short"),
        ("a.ipynb", b'{\n<<<<<<< HEAD\n"cells": []', "has a merge conflict"),
        ("a.ipynb", b'{"accuracy": 0.9}', "is JSON, but not a notebook"),
        ("a.ipynb", b'{"nbformat": 3, "worksheets": []}', "has nbformat 3"),
        ("a.ipynb", b'{"nbformat": 4, "cells": []}', "has no Markdown cell"),
        ("a.ipynb", b"<html>", "is not a notebook"),
        ("a.ipynb", CIPHER[5:], "is not UTF-8 text"),
        ("a.ipynb", b"\x1f\x8b\x08", "compressed with gzip"),
        ("a.html", b"<html><head><style>p {", "has no text; it is cut short"),
        ("a.html", b"<div id=app></div><script>decrypt('9f3a')</script>", "no script is run"),
        ("a.html", NOTEBOOK, "is not HTML"),
        ("a.html", b"# Results", "is not HTML"),
        ("a.html", CIPHER[5:], "is not UTF-8 text"),
        ("a.html", PDF, "is not text but a PDF"),
        ("a.md", b"PK\x03\x04", "is not text but a zip file"),
        ("a.txt", b"{\\rtf1 87.3}", "is not text but RTF"),
        ("a.doc", ENCRYPTED, "save it as DOCX or PDF"),
        ("a.xlsx", b"PK", "name it with --evidence"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_file_is_refused_with_its_cause(name, data, cause):
    with pytest.raises(tieout.TieoutError, match=f"^{name}: .*{cause}"):
        tieout.check(InMemory(name, data))


def test_the_command_says_it_in_one_line(write):
    done = command_line("check", write("report.docx", ENCRYPTED))
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "report.docx: the DOCX file is encrypted" in done.stderr
