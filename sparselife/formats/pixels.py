"""PBM, PGM, PPM and PNG, with a pixel for each cell."""

import io
import warnings
from collections import Counter

from PIL import Image, UnidentifiedImageError

from sparselife.errors import LifeError
from sparselife.errors.remedies import NameLiveMarks
from sparselife.formats import limits, marks
from sparselife.formats.facts import FileFacts
from sparselife.model.cells import bitmap
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.support.text import strip_controls

_KINDS = {b"1": "PBM", b"4": "PBM", b"2": "PGM", b"5": "PGM", b"3": "PPM", b"6": "PPM"}
_CLEAR = 1  # the grey that stands for a transparent pixel; no other pixel is given it


def read(data: bytes, facts: FileFacts) -> PatternFile:
    kind = _KINDS.get(data[1:2], "PNG")
    grey = _opened(data, f"{kind} picture")
    levels = {level: count for level, count in enumerate(grey.histogram()) if count}
    names = _names(sorted(levels))
    if len(levels) > 2 and facts.live is None:
        cause = (
            f"this {kind} picture has more than two colours; as cells, its marks are dark and light"
        )
        raise LifeError(cause, NameLiveMarks())
    counts: Counter[str] = Counter()
    for level, count in levels.items():
        counts[names[level]] += count
    if facts.live is not None:
        same = {"black": "dark", "white": "light", "0": "dark", "1": "light"}
        same |= {"0": "light", "1": "dark"} if kind == "PBM" else {}
        facts.live = same.get(facts.live.lower(), facts.live)
    if facts.live is None and kind == "PBM":  # its 1 is black
        live = {"dark"}
    elif facts.live is None and len(counts) == 1:
        facts.warn(f"this {kind} picture is all of one colour, read as dead", NameLiveMarks())
        live = set()
    else:
        live = set(marks.live_among(counts, facts, f"a {kind} picture, a pixel a cell,"))

    facts.frame = box = Box.at(0, 0, *grey.size)
    mask = grey.point([255 * (names.get(level) in live) for level in range(256)], "1")
    stride = bitmap.row_bytes(box.width)
    cells = bitmap.unpack(mask.tobytes("raw", "1;R", stride), stride, box)
    return facts.pattern(cells, is_positioned=False)


def _opened(data: bytes, what: str) -> Image.Image:
    """In shades of grey."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)  # ours is lower
            image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "PPM"])
        if image.width * image.height > limits.MAX_AREA:
            raise Image.DecompressionBombError
        image = image.convert("RGBA" if image.has_transparency_data else "L")
    except Image.DecompressionBombError:
        raise LifeError(f"this {what} has over {limits.MAX_AREA:,} pixels, the limit") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        cause = "" if isinstance(error, UnidentifiedImageError) else f" ({error})"
        raise LifeError(f"this {what} is damaged or cut short{strip_controls(cause)}") from None
    grey = image.convert("L").point(lambda level: level + (level == _CLEAR))
    if image.mode == "RGBA":
        grey.paste(_CLEAR, mask=image.getchannel("A").point(lambda alpha: 255 * (alpha < 128)))
    return grey


def _names(levels: list[int]) -> dict[int, str]:
    solid = [level for level in levels if level != _CLEAR]
    middle = (solid[0] + solid[-1]) / 2 if solid[1:] else 127
    return {level: "light" if level > middle else "dark" for level in solid} | {
        _CLEAR: "transparent"
    }
