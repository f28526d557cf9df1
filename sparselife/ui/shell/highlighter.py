"""Colours for what is being typed."""

from collections.abc import Callable

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from sparselife.commands.language.lexer import Role, Token, tokens
from sparselife.commands.language.table import COMMANDS
from sparselife.ui.shell import pastes

STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "command": "bold ansigreen",
        "unknown": "ansired",
        "number": "ansicyan",
        "option": "ansimagenta",
        "quoted": "ansiyellow",
        "comment": "ansibrightblack",
    }
)
_CLASSES = {
    Role.QUOTED: "quoted",
    Role.UNCLOSED: "quoted",
    Role.OPTION: "option",
    Role.COMMENT: "comment",
}


class Highlighter(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        is_pattern = pastes.is_pattern(document.text)

        def fragments(number: int) -> StyleAndTextTuples:
            line, index = document.lines[number], 0
            pieces: StyleAndTextTuples = []
            for token in () if is_pattern else tokens(line):
                pieces.append(("", line[index : token.start]))
                pieces.append((f"class:{_class_of(token)}", line[token.start : token.end]))
                index = token.end
            return [*pieces, ("", line[index:])]

        return fragments


def _class_of(token: Token) -> str:
    word = token.text.lower()
    if token.role is Role.NAME and word != "}":
        if word in COMMANDS:
            return "command"
        return "" if any(name.startswith(word) for name in COMMANDS) else "unknown"
    return _CLASSES.get(token.role, "number" if word.lstrip("-")[:1].isdigit() else "")
