"""Writes small PDFs. A page is its drawing commands, on 600 by 800 points with y growing upwards."""

import zlib

ENCRYPTED = (
    f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >> /ID [<00> <00>]"
)
_FONTS = {"plain": "Helvetica", "bold": "Helvetica-Bold", "fixed": "Courier"}
_ENCODING = "<< /BaseEncoding /WinAnsiEncoding /Differences [1 /fi /fl /minus] >>"
_CODES = str.maketrans({"ﬁ": "\x01", "ﬂ": "\x02", "−": "\x03"})


def text(chars, x, y, size=10, font="plain"):
    return f"BT /{font} {size} Tf {x} {y} Td <{chars.translate(_CODES).encode('cp1252').hex()}> Tj ET\n"


def lines(texts, x=60, y=680, step=12, **style):
    return "".join(text(chars, x, y - step * at, **style) for at, chars in enumerate(texts))


def rows(cells, x=60, y=600, width=110):
    return "".join(
        text(cell, x + width * across, y - 14 * down)
        for down, row in enumerate(cells)
        for across, cell in enumerate(row)
        if cell
    )


def image(x, y, width, height):
    return f"q {width} 0 0 {height} {x} {y} cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"


def turned(drawing):
    return f"q 0 1 -1 0 800 0 cm {drawing} Q\n"


SCAN = image(0, 0, 600, 800)


def stream(content, entries=""):
    return f"<< /Length {len(content)} {entries} >>\nstream\n{content}\nendstream"


def pdf(*pages, trailer="", objects=(), of_page="", of_stream="", resources=""):
    """`objects` are numbered from 3. PDFium rebuilds the missing table of offsets."""
    first = 3 + len(objects)
    kids = " ".join(f"{first + 2 * at} 0 R" for at in range(len(pages)))
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{base} /Encoding {_ENCODING} >>"
        for name, base in _FONTS.items()
    )
    parts = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] "
        f"/Resources << /Font << {fonts} >> {resources} >> >>",
        *objects,
    ]
    for page in pages:
        parts += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] "
            f"/Contents {len(parts) + 2} 0 R {of_page} >>",
            stream(page, of_stream),
        ]
    body = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF\n".encode("latin-1")


def bomb(megabytes=300, is_packed_twice=False):
    packer, spaces = zlib.compressobj(9), b" " * 10**6
    start, more = (packer.compress(spaces) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    packed = start + more * (megabytes - 1)
    packed = zlib.compress(packed) if is_packed_twice else packed
    return pdf(packed.decode("latin-1"), of_stream=f"/Filter [{'/FlateDecode ' * (1 + is_packed_twice)}]")
