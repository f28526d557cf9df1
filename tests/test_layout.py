"""The package keeps its shape, and a start imports only what it uses."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
import pytest
from helpers.boards import ROOT

from sparselife.commands.language.table import COMMANDS

PACKAGE = ROOT / "sparselife"
HEAVY = {"prompt_toolkit", "blessed", "llvmlite", "PIL", "distributed", "numpy"}


def imported_by(program):
    program = f"import sys; before = set(sys.modules); {program}; print(*set(sys.modules) - before)"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    return set(done.stdout.splitlines()[-1].split())


def imported_for(commands):
    return imported_by(f"import sparselife.cli as cli; assert not cli.main(['-c', {commands!r}])")


def test_there_are_few_loose_modules():
    assert len(list(PACKAGE.glob("*.py"))) <= 5


def test_the_index_of_commands_is_true():
    for name, module in COMMANDS.modules.items():
        assert COMMANDS[name].handler.__module__.endswith("." + module)
    assert COMMANDS.declared.keys() == COMMANDS.modules.keys()


def test_the_simplest_start():
    """Each of our modules costs about a fiftieth of a bare Python's start."""
    modules = imported_for("load glider; step 4")
    ours = {name for name in modules if name.startswith("sparselife")}
    assert len(ours) <= 64
    for part in ("analysis", "searches", "render"):
        assert {name for name in ours if f".{part}." in name} <= {"sparselife.analysis.period"}
    slow = {"argparse", "pathlib", "ctypes", "threading", "dataclasses", "json", "hashlib"}
    assert not modules & (HEAVY | slow)


@pytest.mark.parametrize(
    "commands", ["analyze glider; load gun; plot 99; save x", "help; patterns"]
)
def test_a_small_job_imports_nothing_heavy(commands):
    assert not imported_for(commands) & HEAVY


def test_a_board_in_python_needs_no_analysis():
    modules = imported_by("from sparselife import Life; Life.load('glider').step(4)")
    assert not modules & (HEAVY | {"sparselife.analysis.fate", "sparselife.commands", "signal"})


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("sparselife", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules
