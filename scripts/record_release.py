#!/usr/bin/env python3
"""Pin a release: in its checkout, give each case of a file in tests/data/released its result.

Start the file as a copy of the last release's, with a line added for each new name.
"""

import json
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from helpers.released import result_of


def main(path: Path) -> None:
    lines = []
    for case in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        with TemporaryDirectory() as work, TemporaryDirectory() as state:
            os.chdir(work)
            os.environ.update(XDG_STATE_HOME=state, XDG_CONFIG_HOME=state, SPARSELIFE_PATH="")
            lines.append(json.dumps(case | result_of(case), ensure_ascii=False) + "\n")
    path.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
