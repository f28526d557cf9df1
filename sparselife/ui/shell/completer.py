"""Completion as you type."""

from collections.abc import Iterator

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from sparselife.commands.language.hints import complete


class CommandCompleter(Completer):
    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        text = document.current_line_before_cursor[-1000:]
        start, hints = complete(text)
        for word, meaning in hints:
            yield Completion(word, start - len(text), display_meta=meaning)
