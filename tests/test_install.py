"""Installed away from the checkout, the command works and finds its library."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.boards import ROOT


def call(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installing(origin):
    source = Path("source").resolve()
    for name in ("sparselife", "patterns"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    if origin == "wheel":  # by way of an sdist, so that is checked too
        call(sys.executable, "-m", "build", "--no-isolation", "--outdir", "dist", source)
        requirement = next(Path("dist").glob("*.whl"))
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "Test"]):
            call("git", *arguments, cwd=source)
        requirement = f"git+{source.as_uri()}"
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--target", "site"]
    call(sys.executable, "-m", "pip", "install", *options, requirement)
    shutil.rmtree(source)

    # -S keeps the checkout, and every other package, off the path.
    command = [sys.executable, "-S", "site/bin/sparselife", "-c", "load gun; step 30; info"]
    assert "population  41" in call(*command, env=os.environ | {"PYTHONPATH": "site"})
    assert Path("site/sparselife/py.typed").exists()
