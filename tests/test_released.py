"""Scripts and programs that were written against a release keep working.

Each `data/released/VERSION.json` holds what that release printed, wrote and exited with, in a
copy of `data/released/inputs`. Those files are never made anew; a new release adds its own.
"""

import json
import os
import re
import shlex
import shutil

import pytest
from helpers.boards import DATA

CASES = [
    case
    for path in sorted((DATA / "released").glob("*.json"))
    for case in json.loads(path.read_text(encoding="utf-8"))
]

# Results that were wrong, and have been put right: each released line, and what stands there now.
CORRECTIONS = {
    # A torus that nobody chose made a saved gun wreck itself in Golly.
    "x = 3, y = 3, rule = B3/S23:T80,40": (
        "#C sparselife world: default\nx = 3, y = 3, rule = B3/S23"
    ),
    # Rule tables are no longer unsupported.
    **{
        f"{start} is an unknown rule or an unsupported rule table; {was}": (
            f"{start} is an unknown rule; {now or was}"
        )
        for start, was, now in (
            ('error: "hihglife"', "did you mean highlife?", ""),
            (
                'sparselife: error: argument --rule: "nonsense-rule"',
                "write a Life-like rule such as B36/S23",
                "write one like B36/S23, or see `rules`",
            ),
        )
    },
    # No memory would be enough for a gun at generation 2^64.
    **{
        f"{cause}; `engine --memory MB` raises the cap": cause
        for cause in (
            "  it is too large to follow further",
            "error: the pattern is too large to follow one generation at a time",
        )
    },
}


def corrected(lines):
    return [new for line in lines for new in CORRECTIONS.get(line, line).split("\n")]


def name_of(case):
    return case["python"] if "python" in case else shlex.join(case["arguments"])


def is_listing(case):
    """Help and the library's list may be reworded and may grow, but lose no name."""
    return bool(re.match(r"--help|-c '?(help|\? |patterns)", name_of(case))) and not case["code"]


def names_in(lines):
    """The flags anywhere, and the first word of each row of a table."""
    return set(re.findall(r"(?m)(?<![\w-])--?[a-z]+|(?<=^  )[a-z][\w-]*", "\n".join(lines)))


def without_new_keys(line, released):
    """A JSON object may gain keys."""
    if not (released.startswith('{"') and line.startswith('{"')):
        return line
    keys = json.loads(released)
    return json.dumps({key: value for key, value in json.loads(line).items() if key in keys})


def without_answers_to_come(lines):
    """What repeats now has a population, and keeps its name in other rules."""
    return [
        re.sub('"(population|name)": null, ', "", line)
        if re.match('{"kind": "(still life|oscillator|spaceship)"', line)
        else line
        for line in lines
    ]


def without_new_details(lines):
    """Under its answer, `analyze` has more to say; and a census starts with its finds."""
    text = re.sub(r"\nfinds:\n(.+\n)+", "", "".join(line + "\n" for line in lines))
    return [s for s in text.splitlines() if not re.match("  (population |mod |heat |emits)", s)]


def without_new_options(line, released):
    """A usage line may gain options at its end, and a list of formats more formats."""
    is_longer = "use: " in released and line.startswith(released + " [--")
    return (
        released
        if is_longer or ("--format" in released and line.startswith(released + "|"))
        else line
    )


def without_new_warnings(lines, released):
    return [line for line in lines if line in released or not line.startswith("warning: ")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join(name_of(case).split())[:90])
def test_it_does_what_it_did(case, cli, capsys):
    shutil.copytree(DATA / "released/inputs", ".", dirs_exist_ok=True)
    before = set(os.listdir())
    if "python" in case:
        exec(case["python"], {})
        code, out, err = 0, *capsys.readouterr()
    else:
        code, out, err = cli(*case["arguments"], stdin=case.get("stdin", "").encode())
    out, err = out.splitlines(), err.splitlines()

    assert code == case["code"]
    assert sorted(set(os.listdir()) - before) == case.get("writes", [])
    if is_listing(case):
        more = (
            cli("-c", "help all").out.splitlines() if case["arguments"][-1] in ("help", "?") else []
        )
        assert names_in(out + more) >= names_in(case["out"])
        return
    wanted, out = without_answers_to_come(corrected(case["out"])), without_new_details(out)
    assert len(out) == len(wanted)
    assert list(map(without_new_keys, out, wanted)) == wanted
    if code == 2:  # above the error, argparse lists every flag that there is by now
        assert err[-1] == corrected(case["err"])[-1]
    else:
        wanted = corrected(case["err"])
        err = without_new_warnings(err, wanted)
        assert len(err) == len(wanted) and list(map(without_new_options, err, wanted)) == wanted
