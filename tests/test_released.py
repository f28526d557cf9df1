"""Scripts and programs that were written against a release keep working.

Each `data/released/COMMIT.jsonl` holds a release's exit codes, files and output, but for prose.
`scripts/record_release.py` made it, and it is never made anew.
"""

import json
import re
import shlex

import pytest
from helpers.boards import ROOT
from helpers.released import FOLDER, result_of

import sparselife
from sparselife.commands.table import COMMANDS


def name_of(case):
    return case["python"] if "python" in case else shlex.join(case["arguments"])


CASES = [
    json.loads(line)
    for path in sorted(FOLDER.glob("*.jsonl"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


def without_new_keys(value, released):
    """A JSON object may gain keys, unless it counts objects by their apgcodes."""
    if isinstance(value, list) and isinstance(released, list) and len(value) == len(released):
        return list(map(without_new_keys, value, released))
    if not (isinstance(value, dict) and isinstance(released, dict)):
        return value
    kept = (key for key in value if key in released or re.match("x[spq][0-9]|yl", key))
    return {key: without_new_keys(value[key], released.get(key)) for key in kept}


def promised(result):
    out = result["out"] and [json.loads(s) if s[:2] == '{"' else s for s in result["out"]]
    return {"code": result["code"], "out": out, "files": result["files"]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(name_of(case).split())[:90])
def test_it_does_what_it_did(case):
    wanted, got = promised(case), promised(result_of(case))
    assert got | {"out": without_new_keys(got["out"], wanted["out"])} == wanted


def test_every_name_is_pinned():
    """So a new one is noticed, and goes into the next release's record."""
    used = set(re.findall(r"[\w-]+", " ".join(map(name_of, CASES))))
    manual = (ROOT / "docs/commands.md").read_text()
    names = {
        *(each.name for each in COMMANDS.values()),
        *(option for each in COMMANDS.values() for option in each.options),
        *re.findall(r"(?<![\w-])--?[a-z][\w-]*", manual.partition("## Many files")[0]),
        *sparselife.__all__,
        *(name for each in (sparselife.Life, sparselife.Pattern) for name in dir(each)),
    }
    assert {name for name in names - used if name[0] != "_"} == set()
