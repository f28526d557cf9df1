"""Bytes to clean text, however they were packed or encoded. Scripts come this way too."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO, BinaryIO

from sparselife.errors import LifeError, PatternError
from sparselife.formats.limits import MAX_BYTES

_GZIP = b"\x1f\x8b"
_MOST_LAYERS = 3  # browsers sometimes gzip a .gz again
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PICTURES = " picture; of pictures, only PNG, PBM and PGM are read"
_PACKED = "; of packings, only gzip and zip are read"
_OTHER_FILES = {  # by how they start
    rb"PK\x03\x04": "a zip archive, not text",
    rb"\x89PNG": "a PNG picture, not text",
    rb"GIF8": "a GIF" + _PICTURES,
    rb"\xff\xd8\xff": "a JPEG" + _PICTURES,
    rb"BM....\0\0\0\0": "a BMP" + _PICTURES,
    rb"II\*\0|MM\0\*": "a TIFF" + _PICTURES,
    rb"RIFF....WEBP": "a WebP" + _PICTURES,
    rb"(<\?xml[^>]*>\s*)?<svg": "an SVG" + _PICTURES,
    rb"BZh[1-9]1AY": "a bzip2 file" + _PACKED,
    rb"\xfd7zXZ": "an xz file" + _PACKED,
    rb"\(\xb5/\xfd": "a Zstandard file" + _PACKED,
    rb"7z\xbc\xaf": "a 7-Zip archive" + _PACKED,
    rb"Rar!": "a RAR archive" + _PACKED,
    rb".{257}ustar": "a tar archive" + _PACKED,
    rb"\x93NUMPY": "a NumPy .npy file; write the array with numpy.savetxt",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened; write the cells as JSON",
    rb"\xd0\xcf\x11\xe0": "an Office document; save it as CSV or plain text",
    rb"SQLite format": "an SQLite database, not text",
    rb"%PDF": "a PDF document, not text",
    rb"\{\\rtf": "a rich-text (RTF) document; save it as plain text",
}
# Escape may stand in a comment, where it is made harmless; the rest have no place in text.
_BINARY = re.compile("[\x00-\x06\x0e-\x19\x1c-\x1f]")
_LOOKALIKES = (
    dict.fromkeys(map(ord, "\xa0\u202f\u205f\u3000"), " ")
    | dict.fromkeys(range(0x2000, 0x200B), " ")
    | dict.fromkeys(map(ord, "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"), "")
    | dict.fromkeys(map(ord, "\x85\u2028\u2029"), "\n")
    | {0x2212: "-"}
)


def read_text(stream: BinaryIO) -> str:
    return text_of(read_bytes(stream))


def read_bytes(stream: IO[bytes]) -> bytes:
    """Unpacked, if they are gzipped."""
    data = _read_within_limit(stream)
    for _ in range(_MOST_LAYERS):
        if data.startswith(_GZIP):
            data = _unpacked(data)
    return data


def text_of(data: bytes) -> str:
    if not re.fullmatch(rb"[#!x][\t\n\r -~]*", data[:300]):  # which spares most files the search
        for start, what in _OTHER_FILES.items():
            if re.match(start, data[:300], re.S):
                raise LifeError(f"this is {what}")
    text = tidy(_decoded(data))
    if binary := _BINARY.search(text, 0, 4096):
        cause = f"this is a binary file, not text (byte 0x{ord(binary[0]):02x})"
        raise PatternError(cause, *position(text, binary.start()))
    return text


def text_lines(stream: BinaryIO) -> Iterator[str]:
    """As `read_text`, but each line as soon as it arrives, if the encoding allows that."""
    line = stream.readline(MAX_BYTES)
    if b"\0" in line or line.startswith((_GZIP, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield from io.StringIO(read_text(io.BytesIO(line + _read_within_limit(stream))))
        return
    while line:
        yield from io.StringIO(tidy(_decoded(line)))
        line = stream.readline(MAX_BYTES)


def tidy(text: str) -> str:
    """One kind of line end and one kind of space, and nothing invisible."""
    if not text.isascii():
        text = text.translate(_LOOKALIKES)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.rstrip("\x1a")  # DOS ended files with Ctrl-Z


def position(text: str, index: int) -> tuple[int, int]:
    """The line and the column of an index, from 1."""
    return text.count("\n", 0, index) + 1, index - text.rfind("\n", 0, index)


def _read_within_limit(stream: IO[bytes] | io.BufferedIOBase) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(1 << 22):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_BYTES:
            raise LifeError(f"there is more than {MAX_BYTES >> 20} MB of text, which is the limit")
    return b"".join(chunks)


def _unpacked(data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
    except EOFError:
        raise LifeError("the gzip data is cut short; the download may have failed") from None
    except (OSError, zlib.error) as error:
        raise LifeError(f"the gzip data is damaged ({error})") from None


def _decoded(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    # UTF-16 without a mark shows as a zero in every other byte.
    even, odd = data[0:200:2].count(0), data[1:200:2].count(0)
    if min(even, odd) == 0 and max(even, odd) > len(data[:200]) * 0.4:
        return data.decode("utf-16-le" if odd else "utf-16-be", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")
