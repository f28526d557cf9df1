"""Telling a pasted pattern from commands, before `;` and `#` are taken for the language's own."""

import re

from sparselife.commands.language.table import COMMANDS
from sparselife.formats import rle

_RLE_BODY = re.compile(r"[0-9bo$.A\s]*[0-9$][0-9bo$.A\s]*!?|[bo.A]+!")
_OTHER_FORMAT = re.compile(r"^\s*(#Life 1\.0|\[M2\]|[.O*]{2,}\s*$)", re.M)
_FILE_COMMENT = re.compile(r"\s*#([CcDNOPRr]\b|CXRLE)")
_SAMPLE = 20_000  # characters


def _content(text: str) -> str:
    return re.sub(r"(?m)^\s*#.*", "", text[:_SAMPLE]).strip()


def _is_bare_rle(content: str) -> bool:
    return bool(re.search("[$!]", content) and _RLE_BODY.fullmatch(content))


def is_pattern(text: str) -> bool:
    content = _content(text)
    first_line = content.partition("\n")[0]
    has_header = rle.HEADER.search(text[:_SAMPLE])
    # A sentence above a pasted header may start with any word; a command holds its own header.
    if re.split(r"[\s;]", content, maxsplit=1)[0].lower() in COMMANDS:
        is_quoted = "'" in content or re.match(r'(?:.*;)?\s*\w+ +"', text)
        return bool(has_header) and not rle.HEADER.search(first_line) and not is_quoted
    return bool(has_header or _is_bare_rle(content) or _OTHER_FORMAT.search(text[:_SAMPLE]))


def is_file_comment(text: str) -> bool:
    """A terminal that does not bracket its pastes sends the lines above a header one by one."""
    return bool(_FILE_COMMENT.match(text)) and not _content(text)


def awaits_more(text: str) -> bool:
    """Whether this is RLE whose `!` has not come yet. An empty line ends the wait."""
    is_rle = rle.HEADER.search(text[:_SAMPLE]) or _is_bare_rle(_content(text))
    return bool(is_rle) and not re.search(r"(?m)^[^#\n]*!", text)
