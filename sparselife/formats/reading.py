"""Tells the formats apart by content. A file's name counts for nothing."""

import re
from collections.abc import Callable

from sparselife.errors import LifeError
from sparselife.formats import apgcode, grid, life105, life106, macrocell, plaintext, rle, wrappers
from sparselife.formats.decoding import position, tidy
from sparselife.formats.lines import Facts, Line, numbered, split_tag
from sparselife.pattern import Pattern
from sparselife.text import counted, quoted

_SIGNATURE = re.compile(
    r"^[ \t]*(?:(?P<macrocell>\[M2\])|#[ \t]*Life[ \t]*1\.0(?P<life>[56])|(?P<mcell>#MCell))",
    re.I | re.M,
)
_BLOCK_CORNER = re.compile(r"^[ \t]*#P([ \t]+[-+]?[0-9]+){2}[ \t]*$", re.I | re.M)
_OWN_SYMBOLS = re.compile(r"[-0-9boOBAxX.…*$,;+#|()\[\]\"']+")
_SAMPLE = 200  # rows that decide the format


def read_pattern(text: str) -> Pattern:
    original = tidy(text)
    text = wrappers.unwrap(original)
    header = rle.HEADER.search(text)
    if signature := _SIGNATURE.search(text, 0, header.start() if header else len(text)):
        return _read_signed(text, signature)
    if header:
        return rle.read(text, header)
    if pattern := _read_bare(text):
        return pattern
    if not original.strip():
        raise LifeError("there is nothing in it; if it was downloaded, that may have failed")
    line = next((line for line in numbered(original) if _is_content(line)), None)
    if line is None:
        raise LifeError("there are only comments in it, and no cells")
    if wrappers.is_web_page(original):
        raise line.error("this is a web page, not a pattern; download the raw file")
    raise line.error(f"{quoted(line.text.strip())} is not a pattern in any format that we know")


def _read_signed(text: str, signature: re.Match[str]) -> Pattern:
    """A format that names itself. Whatever stands above that line is a title."""
    number, _ = position(text, signature.start())
    if signature["mcell"]:
        raise Line(number, "").error("this is an MCell file; Golly can save it as RLE")
    lines, skipped = list(numbered(text))[number:], []
    if any(_is_content(line) and not _is_prose(line) for line in lines):
        while not lines[-1].text or _is_prose(lines[-1]):
            skipped.append(lines.pop())
    if signature["macrocell"]:
        pattern = macrocell.read(lines)
    else:
        pattern = life105.read(lines) if signature["life"] == "5" else life106.read(lines, Facts())
    return _warning_of(skipped[::-1], pattern)


def _read_bare(text: str) -> Pattern | None:
    """A format with no header, perhaps between a few lines of words."""
    lines = list(numbered(text))
    content = [line for line in lines if _is_content(line)]
    if len(content) == 1 and (code := apgcode.CODE.fullmatch(content[0].text.strip())):
        with content[0].blamed():
            return apgcode.read(code)

    # `#` is a live cell only where nothing else is.
    hash_lives = not any(re.match(r"[. ]*[Oo*Xx]", line.text) for line in content[:1000])
    hash_lives = hash_lives and not any(re.match(r"\s*[-0-9b]", line.text) for line in content[:9])

    def is_row(line: Line) -> bool:
        if hash_lives and re.fullmatch(r"[ .#]*#[ .#]*", line.text):
            return True
        return _is_content(line) and not _is_prose(line)

    first = next(filter(is_row, lines), None)
    if first is None:
        return None
    last = next(filter(is_row, reversed(lines)))
    above, inside = lines[: first.number - 1], lines[first.number - 1 : last.number]
    words = [line for line in above + lines[last.number :] if _is_content(line)]
    rows = [line for line in inside if not line.text or is_row(line) or _is_content(line)]
    sample = [line.text for line in rows[:_SAMPLE] if line.text]
    if len(words) > 2 + len(rows):
        return None

    if _is_rle(sample):
        start = sum(len(line) + 1 for line in text.split("\n", len(above))[:-1])
        return _warning_of(
            [w for w in words if w.number < first.number], rle.read(text, None, start)
        )
    if _BLOCK_CORNER.search(text):
        return _warning_of(
            words,
            life105.read(line for line in lines if not _is_prose(line) or first <= line <= last),
        )
    facts = Facts()
    for line in lines:
        if line.text and not _is_content(line) and not is_row(line):
            _read_comment(line, facts)
    read = _reader_for(sample, facts)
    pattern = read and read(rows, facts)
    if pattern is None or (words and pattern.cells.population < 2):
        return None
    return _warning_of(words, pattern)


def _is_rle(sample: list[str]) -> bool:
    body, bang, _ = "".join("".join(sample).split()).partition("!")
    if grid.DOLLAR_ROW.fullmatch(sample[0]) and not re.search("[bo]", body, re.I):
        return False
    has_marks = bang or "$" in body or re.search("[0-9][bo]", body[:1000], re.I)
    return bool(has_marks and re.match(r"[0-9$]*([bo.Axyz]|\$$)", body, re.I))


def _reader_for(sample: list[str], facts: Facts) -> Callable[[list[Line], Facts], Pattern] | None:
    if grid.DOLLAR_ROW.fullmatch(sample[0]):
        return grid.read_dollars
    is_grid = not any(grid.without_decimals(row).strip(grid.SYMBOLS) for row in sample)
    if life106.ROW.fullmatch(sample[0]) and facts.corner is None:
        # Pairs of 0 and 1 could be either; but a list of cells would not repeat one.
        if not is_grid:
            return life106.read
        if len(set(sample)) == len(sample) and all(map(life106.ROW.fullmatch, sample)):
            facts.warnings.append("read as x y pairs, though it could be a grid two cells wide")
            return life106.read
    if re.match(r"[\s,;|\[\"']*[01]", "".join(sample[:50])):
        return grid.read
    return plaintext.read if sample[0].strip()[0] in plaintext.LIVE + ".…" else None


def _read_comment(line: Line, facts: Facts) -> None:
    with line.blamed():
        if header := grid.HEADER.fullmatch(line.text):
            grid.read_header(header, facts)
        elif line.text.lstrip().startswith("!"):
            plaintext.read_comment(line.text, facts)
        else:
            life105.read_comment(*split_tag(line.text), facts)


def _is_content(line: Line) -> bool:
    return line.text.lstrip()[:1] not in ("", "#", "!")


def _is_prose(line: Line) -> bool:
    """Mostly letters that no format has a use for, so not a row with a slip in it."""
    text = "".join(line.text[:200].partition("!")[0].split()) if _is_content(line) else ""
    foreign = len(_OWN_SYMBOLS.sub("", text))
    return foreign >= max(2, len(text) / 3) or bool(re.fullmatch(r"[-=_~]{2,}", text))


def _warning_of(skipped: list[Line], pattern: Pattern) -> Pattern:
    lines = [line for line in skipped if line.text]
    if not lines:
        return pattern
    first = f"line {lines[0].number}, {quoted(lines[0].text.strip())}"
    more = f", and {counted(len(lines) - 1, 'more line')}" if lines[1:] else ""
    warning = f"skipped what is not part of the pattern: {first}{more}"
    return pattern._replace(warnings=(*pattern.warnings, warning))
