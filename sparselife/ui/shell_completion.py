"""Tab completion in bash, zsh and fish, by way of argcomplete. The shell asks us at each Tab."""

from argparse import Action, ArgumentParser
from typing import Any

import argcomplete
from argcomplete.completers import BaseCompleter

from sparselife.commands.language import hints

_HINTERS = {"file": hints.patterns, "each": hints.paths, "rule": hints.rules, "size": hints.sizes}


def script_for(shell: str) -> str:
    return str(argcomplete.shellcode(["sparselife"], shell=shell))


def answer_and_exit(parser: ArgumentParser) -> None:
    argcomplete.autocomplete(parser, always_complete_options=False, default_completer=_Hints())


class _Hints(BaseCompleter):
    def __call__(self, *, prefix: str, action: Action, **_: object) -> Any:
        hinter = _HINTERS.get(action.dest)
        return dict(hinter(prefix)) if hinter else {}
