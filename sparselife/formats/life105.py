"""Life 1.05: blocks of dots and stars, each at the corner that its `#P x y` line gives."""

from collections.abc import Iterable, Iterator

from sparselife.formats.facts import FileFacts
from sparselife.formats.lines import Line, pair, split_tag
from sparselife.formats.plaintext import row_bits
from sparselife.model.cells import bitmap
from sparselife.model.cells.bitmap import Stretch
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import LIFE
from sparselife.support.text import quoted


def read(lines: Iterable[Line], facts: FileFacts) -> PatternFile:
    cells = bitmap.from_stretches(_stretches(lines, facts))
    return facts.pattern(cells, is_positioned=facts.corner is not None)


def _stretches(lines: Iterable[Line], facts: FileFacts) -> Iterator[Stretch]:
    x = y = 0
    for line in lines:
        text = line.text.lstrip()
        if not text.startswith("#"):
            if text:  # an empty row is a dot
                indent = len(line.text) - len(text)
                yield x, y, row_bits(line._replace(text=" " * indent + text)) >> indent
                y += 1
            continue
        tag, rest = split_tag(text)
        with line.error_context():
            if tag.upper() == "P":
                facts.corner = pair(rest) if rest else facts.corner
                if rest and not facts.corner:
                    raise line.error(f"#P needs x and y, not {quoted(rest)}")
                x, y = facts.corner if rest and facts.corner else (0, 0)
            else:
                read_comment(tag, rest, facts)


def read_comment(tag: str, text: str, facts: FileFacts) -> None:
    if tag.upper() == "R":
        facts.set_rule(text)
    elif tag.upper() == "N" and not text:
        facts.rule = LIFE
    else:
        facts.note(tag, text)
