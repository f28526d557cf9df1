"""Tells the formats apart by content. A file's name counts for nothing."""

import re

from sparselife.errors import LifeError
from sparselife.formats import rle
from sparselife.formats.decoding import NotText, position, text_of, tidy
from sparselife.formats.facts import NO_OPTIONS, WORDS, FileFacts, ReadOptions
from sparselife.formats.lines import Line, numbered
from sparselife.model.pattern_file import PatternFile
from sparselife.support.text import quoted

_COMMENT_OR_CODE_MARK = re.compile(
    r"(?P<comment>^[ \t>]*(#[^.#\n]|!).*)"  # what a comment holds is its own
    r"|\[/?(code|quote)(=[^\]\n]{0,80})?\]|^[ \t>]*(```|~~~)[a-z]*$|`",
    re.I | re.M,
)
_COLLAPSED = re.compile(r"\s*#.*!\s*")  # a chat has joined the lines of an RLE
_FORUM_BUTTON = re.compile(r"^[ \t>]*code: ?select all(?=\S)", re.I | re.M)  # copied with the code
_QUOTED = re.compile(r"^[ \t]*>[> \t]*", re.M)
_HTML = re.compile(r"\s*<(!doctype|svg|html|head|body|\?xml|pre|code|div|textarea|p>)", re.I)
_HTML_BREAK = re.compile(r"<br\s*/?>\n?", re.I)
# Copied from a page's source or a program's string, where the line ends are spelled out.
_SPELLED_BREAK = re.compile(r"(<br ?/?>|(\\r)?\\n)\n?", re.I)
_SPELLED_HEADER_END = re.compile(
    rf"(\A(?!.*\n\s*\S)|^(?![ \t]*[#!])).*\by ?= ?[0-9].{{0,80}}?{_SPELLED_BREAK.pattern}",
    re.I | re.M,
)
_TITLE = 4096  # characters, at most, before a pattern that was copied from somewhere
_HTML_TAG = re.compile(r"<[^<>]*>")
_SPREADSHEET_LINE = re.compile(r'^[ \t]*"([^"\n]*)"[,;\t ]*$', re.M)
_DIVIDER = re.compile(r"[-=~]{2,}|[+┌└╔╚][-─═=]+[+┐┘╗╝]")
# Cells may be spelt with these, and a spreadsheet's slips too.
_CELL_WORD = r"dead|a?live|true|false|on|off|yes|no|empty|blank|null|none|nan|inf|[\W\d]*"

_SIGNATURE = re.compile(
    r"^[ \t]*(?:(?P<macrocell>\[M2\])|#[ \t]*Life[ \t]*1\.0[56]|(?P<mcell>#MCell))", re.I | re.M
)
_PICTURE_AS_TEXT = r"\s*(P[1-3]\s+[#0-9]|#define \w*_width |/\* XPM )"  # Netpbm, XBM and XPM


# What forums, chats, mail and spreadsheets put around a pattern.
#
# No line of a file is taken out, so that the lines in errors stay true.


def is_words(text: str) -> bool:
    """Whether a line is a title or the like, rather than cells, even with a slip among them."""
    text = text[:200].strip().lower()
    fields = re.findall(r"[^\s,;|\"'()\[\]{}]+", text)
    if _DIVIDER.fullmatch(text):
        return True
    letters = set(filter(str.isalpha, text))
    if letters and re.search("[=:/]", text):
        return True
    is_repetitive = len(set(fields)) < min(3, len(fields))
    is_cells = is_repetitive or all(re.fullmatch(_CELL_WORD, field) for field in fields)
    return len(letters) > 2 and not is_cells


def without_signature(lines: list[Line], facts: FileFacts) -> list[Line]:
    """The lines without the words at their end, unless those start as a row of cells does."""
    end = len(lines)
    while end and not (text := lines[end - 1].text.strip()).startswith("#"):
        if text and (not is_words(text) or re.match(r"[.*O$]{2}|-?[0-9]+[ ,]+-?[0-9]", text)):
            break
        end -= 1
    if any(line.text for line in lines[end:]):
        facts.unread.add(WORDS)
    return lines[:end]


def is_web_page(text: str) -> bool:
    return bool(_HTML.match(text))


def unwrap(text: str) -> str:
    if is_web_page(text):
        import html

        text = _HTML_TAG.sub(_line_ends, _HTML_BREAK.sub("\n", text))
        text = html.unescape(text).replace("\xa0", " ")
    if _SPELLED_HEADER_END.search(text[:_TITLE]):
        text = _SPELLED_BREAK.sub("\n", text)
    if "[" in text or "`" in text or "~~~" in text:
        text = _COMMENT_OR_CODE_MARK.sub(lambda match: match["comment"] or _line_ends(match), text)
    if button := _FORUM_BUTTON.search(text, 0, _TITLE):
        text = text[: button.start()] + " " * len(button[0]) + text[button.end() :]
    if _COLLAPSED.fullmatch(text):
        text = tidy(re.sub(r"\s(?=#[CNO]\s|x\s?=\s?[0-9])", "\n", text))
    if ">" in text:
        text = _QUOTED.sub(lambda match: " " * len(match[0]), text)
    if '"' in text:
        text = _SPREADSHEET_LINE.sub(r"\1", text)
    return text


def _line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def read_data(data: bytes, options: ReadOptions = NO_OPTIONS) -> PatternFile:
    try:
        text = None if re.match(rb"P[4-6]\s+[#0-9]", data) else text_of(data)
    except NotText:
        text = None
    if text is not None and not re.match(_PICTURE_AS_TEXT, text):
        return read_pattern(text, options)
    from sparselife.formats import pixels

    if text:  # an editor may have saved it in its own way
        data = text.strip().encode(errors="replace")
    found = pixels.read(data, options)
    return read_pattern(found, options) if isinstance(found, str) else found


def read_pattern(text: str, options: ReadOptions = NO_OPTIONS) -> PatternFile:
    text = tidy(text)
    if "@RULE" not in text:
        return _read_or_refuse(text, options)
    from sparselife.formats.rule_file import split_off

    text, names, options = split_off(text, options)
    pattern = _read_or_refuse(text, options)
    others = [f"the rule {quoted(name)}" for name in names if name != str(pattern.rule)]
    return pattern._replace(unread=(*pattern.unread, *others[:1]))


def _read_or_refuse(text: str, options: ReadOptions) -> PatternFile:
    if pattern := _read(text, options):
        return pattern
    if not text.strip():
        raise LifeError("there is nothing in it; if it was downloaded, that may have failed")
    line = next((line for line in numbered(text) if line.is_content), None)
    if line is None:
        raise LifeError("there are only comments in it, and no cells")
    if is_web_page(text):
        raise line.error("this is a web page, not a pattern; download the raw file")
    raise line.error(f"{quoted(line.text.strip())} is not a pattern in any format that we know")


def _read(original: str, options: ReadOptions) -> PatternFile | None:
    if re.match(r"\s*(```\w*\s*)?(//.*\n\s*)*[\[{](?!M2|code|quote)", original, re.I):
        from sparselife.formats.homemade import json_forms

        if pattern := json_forms.read(original, FileFacts(options)):
            return pattern
    text = unwrap(original)
    facts = FileFacts(options, text)
    header = rle.HEADER.search(text)
    if signature := _SIGNATURE.search(text, 0, header.start() if header else len(text)):
        return _read_signed(text, signature, facts)
    if header:
        return rle.read(text, header, facts)
    from sparselife.formats import homemade

    return homemade.read(text, facts)


def _read_signed(text: str, signature: re.Match[str], facts: FileFacts) -> PatternFile:
    """A format that names itself. Whatever stands above that line is a title."""
    from sparselife.formats import lif, macrocell, mcell

    number, _ = position(text, signature.start())
    lines = without_signature(list(numbered(text))[number:], facts)
    if text[: signature.start()].strip():
        facts.unread.add(WORDS)
    reader = mcell if signature["mcell"] else macrocell if signature["macrocell"] else lif
    pattern: PatternFile = reader.read(lines, facts)
    return pattern
