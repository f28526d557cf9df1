"""The command that sets how the viewport looks."""

from sparselife.commands import hints
from sparselife.commands.context import Context, Messages, output, status
from sparselife.commands.table import Argument, Option, command, one_of
from sparselife.model.rules.rule import Colour
from sparselife.render.look import Look, Theme, checked_mark, colour_named

_DEFAULT = "default"
_THEMES = {
    "plain": "all live cells alike",
    "age": "new cells are green, and young ones cyan",
    "trails": "shade where cells have been",
}


def _colour(word: str) -> Colour | str:
    return _DEFAULT if word.lower() == _DEFAULT else colour_named(word)


def _mark(word: str) -> str:
    return "" if word.lower() == _DEFAULT else checked_mark(word)


@command(
    "theme",
    Argument("name", "NAME", one_of(*_THEMES), optional=True, hints=lambda _: _THEMES.items()),
    Option("color", "of live cells: gold, #ffd700, default", "C", _colour, hints.colours),
    Option("char", "to draw them with: o, [], default", "C", _mark),
    examples=("theme", "theme age", "theme trails --color gold --char o"),
)
def theme(
    context: Context,
    name: str | None = None,
    color: Colour | str | None = None,
    char: str | None = None,
) -> Messages:
    """Print or set how the viewport draws cells.

    The themes are plain, age and trails. To keep one, put the command in your startup.life.
    """
    old = context.session.look or Look()
    look = Look(
        Theme(name) if name else old.theme,
        old.colour if color is None else None if isinstance(color, str) else color,
        old.mark if char is None else char,
    )
    quote = "'" if '"' in look.mark else '"'
    words = [f"theme {look.theme.value}"]
    words += [f"--color #{bytes(look.colour).hex()}"] if look.colour else []
    words += [f"--char {quote}{look.mark}{quote}"] if look.mark else []
    if (name, color, char) == (None, None, None):
        yield output(" ".join(words), *(f"  {each:8}{about}" for each, about in _THEMES.items()))
    else:
        context.session.look = look
        yield status(" ".join(words))
