"""Takes the characters of a page from PDFium, and joins them into words."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from ctypes import c_double, create_string_buffer
from typing import NamedTuple

from pypdfium2 import PdfTextPage, raw  # type: ignore[import-untyped]

from tieout.documents.pdf.page import Box, Face, Word, turned, turned_point

SLANTED = -1
"""In place of a turn, for text at an odd angle, as a watermark is."""

# PDFium puts U+0002 for a hyphen at the end of a line, and no line break after it.
_TOKEN = re.compile(r"(?:[^ \t\r\n\xa0\x02]|(?<=\d)\xa0(?=\d))+\x02?|\x02")
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|-medi(?!um)|^(?:cm|sf|ec)(?:ss)?bx|^cmb\d|TB$")
_ITALIC = re.compile(r"(?i)ital|obli|slant|^(?:cm|sf|ec)(?:ti|sl)|-it$")
_FIXED = re.compile(
    r"(?i)mono(?!type)|courier|consol|menlo|monaco|typewriter|nimbusmon|code|^(?:cm|sf|ec|tx|t1x)tt"
)
_MATH = re.compile(r"(?i)math|^(?:cm(?:mi|b?sy|ex)|ms[ab]m|eu[fs]m|rsfs|r?[tp]x(?:mi|sy|ex)|mt(?:mi|sy|ex))")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = str.maketrans(
    {**_LIGATURES, 0x02: "-", 0xAD: "-", 0x2010: "-", 0xF0B7: "•", 0xF0A7: "•", 0xF0B1: "±", 0x2217: "*"}
    | dict.fromkeys([0x200B, 0xFEFF, *range(0x2060, 0x2065)], "")
)
# TeX's bitmap fonts name no characters, but their codes are ASCII apart from these.
_TEX_CODES = str.maketrans(
    dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f", "ff fi ffi ffl ff fi fl ffi ffl".split(), strict=True))
    | dict(zip("\x10\x11\x15\x16\x88", "“”–—•", strict=True))
)
_ACCENTS = dict(zip("´¨ˆ˜ˇ˚", "\u0301\u0308\u0302\u0303\u030c\u030a", strict=True))
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-zı])")
_UNREADABLE = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")


class _Style(NamedTuple):
    face: Face
    size: float
    turn: int


def words_of(characters: PdfTextPage) -> dict[int, list[Word]]:
    """Return the words in the order of drawing, by the quarter turns of their direction."""
    page = _Characters(characters)
    found: defaultdict[int, list[Word]] = defaultdict(list)
    for token in _TOKEN.finditer(page.text):
        for start, end, box in page.stretches(*token.span()):
            word, turn = page.word(start, end, box)
            words = found[turn]
            if words and _continues(words[-1], word):
                words[-1].text += word.text
                words[-1].before_space = word.before_space
                words[-1].right = max(word.right, words[-1].right)
            else:
                words.append(word)
    for words in found.values():
        for word in words:
            _spell(word)
    return {turn: kept for turn, words in found.items() if (kept := [word for word in words if word.text])}


def _continues(last: Word, word: Word) -> bool:
    return (
        not word.after_space
        and -word.size < word.left - last.right < 0.1 * word.size
        and abs(word.base - last.base) < 0.05 * word.size
        and (word.face, word.size, word.is_unmapped) == (last.face, last.size, last.is_unmapped)
    )


def _spell(word: Word) -> None:
    text = word.text
    if text.isascii() and text.isprintable():
        return
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_PLAIN)
    if word.is_unmapped and not word.face.is_math:
        text = text.translate(_TEX_CODES)
    text = _ACCENTED.sub(lambda pair: pair[2].replace("ı", "i") + _ACCENTS[pair[1]], text)
    text, styled = re.subn("[\U0001d400-\U0001d7ff]", lambda one: unicodedata.normalize("NFKC", one[0]), text)
    if styled:
        word.face = word.face._replace(is_math=True)
    text, lost = _UNREADABLE.subn("" if word.face.is_math else "\ufffd", text)
    word.text = unicodedata.normalize("NFC", text)
    word.is_unmapped |= bool(lost)


class _Characters:
    """Calls PDFium directly, since its wrappers cost several times as much for each character."""

    def __init__(self, characters: PdfTextPage) -> None:
        self._page = page = characters.raw
        code_of = raw.FPDFText_GetUnicode
        self.text = "".join([chr(min(code_of(page, at), 0x10FFFF)) for at in range(characters.count_chars())])
        self._rectangle, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._x, self._y = c_double(), c_double()
        self._styles: dict[bytes, _Style] = {}
        self._faces: dict[bytes, Face] = {}

    def _box(self, at: int) -> tuple[float, float, float, float]:
        raw.FPDFText_GetLooseCharBox(self._page, at, box := self._rectangle)
        return box.left, box.bottom, box.right, box.top

    def stretches(self, start: int, end: int) -> Iterator[tuple[int, int, Box]]:
        """Part a token wherever its characters differ in height or leave a gap: 10¹⁹ reads as 1019."""
        left, bottom, right, top = self._box(start)
        if end - start > 1 and self.text[start:end].isalpha():
            last = self._box(end - 1)
            if (last[1], last[3]) == (bottom, top) and last[2] > left:
                yield start, end, Box(left, bottom, last[2], top)
                return
        for at in range(start + 1, end):
            box = self._box(at)
            if box[1] != bottom or box[3] != top or not left <= box[0] < right + 0.1 * (top - bottom):
                yield start, at, Box(left, bottom, right, top)
                start, (left, bottom, right, top) = at, box
            right = max(right, box[2])
        yield start, end, Box(left, bottom, right, top)

    def word(self, start: int, end: int, box: Box) -> tuple[Word, int]:
        page, text = self._page, self.text
        face, size, turn = self._style(start)
        raw.FPDFText_GetCharOrigin(page, start, self._x, self._y)
        left, base = turned_point(self._x.value, self._y.value, max(turn, 0))
        right = turned(box, turn).right if turn > 0 else box.right
        if face.is_italic and text[end - 1] == "f":
            right -= 0.13 * size  # its hook hangs over the space after it
        after_space = self._is_drawn_space(start - 1)
        is_unmapped = raw.FPDFText_HasUnicodeMapError(page, start) == 1
        word = Word(text[start:end], left, right, base, size, face, start, after_space, is_unmapped)
        word.before_space = self._is_drawn_space(end)
        return word, turn

    def _is_drawn_space(self, at: int) -> bool:
        is_space = 0 <= at < len(self.text) and self.text[at] in " \xa0\t"
        return is_space and not raw.FPDFText_IsGenerated(self._page, at)

    def _style(self, at: int) -> _Style:
        drawn = raw.FPDFText_GetTextObject(self._page, at)
        if (style := self._styles.get(address := bytes(drawn))) is None:
            raw.FPDFText_GetMatrix(self._page, at, matrix := self._matrix)
            size = raw.FPDFText_GetFontSize(self._page, at)
            quarters = math.atan2(size * matrix.b, size * matrix.a) / (math.pi / 2)
            scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
            turn = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.06 else SLANTED
            face = self._face(raw.FPDFTextObj_GetFont(drawn))
            style = self._styles[address] = _Style(face, max(0.1, round(abs(size) * scale, 1)), turn)
        return style

    def _face(self, font: "raw.FPDF_FONT") -> Face:
        if (face := self._faces.get(address := bytes(font))) is None:
            raw.FPDFFont_GetBaseFontName(font, buffer := create_string_buffer(256), len(buffer))
            name = buffer.value.decode("latin-1").rpartition("+")[2]
            kinds = (_BOLD, _ITALIC, _FIXED, _MATH)
            face = self._faces[address] = Face(
                *(bool(kind.search(name.replace("nicode", ""))) for kind in kinds)
            )
        return face
