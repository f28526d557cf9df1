"""The command that lists patterns."""

from collections.abc import Iterator
from itertools import groupby

from sparselife.commands.context import Context, Messages, output, status, warnings
from sparselife.commands.table import JSON, REST, Argument, command
from sparselife.storage import collection, library
from sparselife.storage.collection import OwnPattern
from sparselife.support.text import quoted, suggestion

_MOST_UNASKED = 100  # of one folder or archive, to list when no word was given
_NAME_WIDTH = 20


@command(
    "patterns",
    Argument("words", "WORD", optional=True, words=REST),
    JSON,
    examples=("patterns", "patterns gun", "patterns conway --json"),
)
def patterns(context: Context, words: str = "", json: bool = False) -> Messages:
    """List or search the library.

    Your own patterns are among them, if SPARSELIFE_PATH names their folders or zip archives.
    """
    yield from warnings(collection.afresh().faults)
    entries, own = library.search(words), collection.search(words)
    if json:
        rows = [(each.name, each.kind, each.rule, each.description) for each in entries]
        rows += [(each.name, "own", each.head.rule, each.description) for each in own]
        keys = "name", "kind", "rule", "description"
        yield context.as_json({"patterns": [dict(zip(keys, row, strict=True)) for row in rows]})
        return
    if not (entries or own):
        yield status(f"no pattern matches {quoted(words)}{suggestion(words, library.names())}")
    for title, group in groupby(entries, key=lambda entry: entry.group):
        yield output(f"{title}:", *(_line(each.name, each.description) for each in group))
    for place, members in groupby(own, key=lambda each: each.place):
        yield output(f"{collection.group_of(place)}:", *_own_lines(list(members), bool(words)))


def _own_lines(own: list[OwnPattern], is_search: bool) -> Iterator[str]:
    if is_search or len(own) <= _MOST_UNASKED:
        yield from (_line(each.name, each.description) for each in own)
    else:
        yield f"  {len(own):,} patterns; `patterns WORD` searches their names, titles and authors"


def _line(name: str, description: str) -> str:
    return f"  {name:{_NAME_WIDTH - 1}} {description}".rstrip()
