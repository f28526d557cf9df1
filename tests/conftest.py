import io
import json
import os
import shutil
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from sparselife.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=3000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True)
def own_folders(tmp_path, tmp_path_factory, monkeypatch):
    """Each test works in an empty folder and has its own state. Compiled kernels are shared."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.delenv("SPARSELIFE_PATH", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def bgolly():
    if not shutil.which("bgolly"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("bgolly is not installed")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out.splitlines()[-1])

    @property
    def cells(self):
        return {tuple(map(int, line.split())) for line in self.out.splitlines()}


@pytest.fixture
def cli(capsys, monkeypatch):
    """The real entry point, in this process."""

    def call(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            code = exit.code
        return Result(code, *capsys.readouterr())

    return call


@pytest.fixture
def run(cli):
    """Commands that must succeed."""

    def call(commands):
        result = cli("-c", commands)
        assert result.code == 0, result.err
        return result

    return call


@pytest.fixture
def fails(cli):
    """Commands that must fail; gives the message."""

    def call(commands):
        result = cli("-q", "-c", commands)
        assert result.code == 1, result
        assert result.err.splitlines()[-1].startswith("error: ")
        return result.err

    return call
