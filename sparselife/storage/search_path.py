"""Where the user's own patterns and rules are, and where Golly keeps its rules."""

import os
import sys

VARIABLE = "SPARSELIFE_PATH"


def own_places() -> list[str]:
    """Folders and zip archives."""
    return [
        os.path.expanduser(each) for each in os.environ.get(VARIABLE, "").split(os.pathsep) if each
    ]


def gollys_rule_folders() -> list[str]:
    """The user's first, as in Golly."""
    from shutil import which

    folders = ["~/.golly", "~/.local/share/golly", "~/Library/Application Support/Golly"]
    if sys.platform == "win32":
        folders = ["~/AppData/Roaming/Golly"]
    for program in filter(None, map(which, ("golly", "bgolly"))):
        beside = os.path.dirname(os.path.realpath(program))
        folders += [beside, os.path.join(beside, "..", "share", "golly")]
    folders += ["/usr/local/share/golly", "/usr/share/golly", "/Applications/Golly"]
    return [os.path.join(os.path.expanduser(folder), "Rules") for folder in folders]
