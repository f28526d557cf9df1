"""The file in which a census keeps its totals, so that it can go on after any end."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from sparselife.errors import LifeError
from sparselife.model.soups import symmetry_named
from sparselife.search.census.hauls import Haul
from sparselife.search.census.totals import CensusTotals, Lifespan
from sparselife.support import paths
from sparselife.support.text import strip_controls

_FORMAT, _VERSION = "sparselife census", 2


class Ledger(NamedTuple):
    rule: str
    rule_text: str  # of its `.rule` file, if it has one
    seed: str
    symmetry: str
    is_mirrored: bool  # never in version 1
    totals: CensusTotals  # of the soups from 0 on, without a gap


@contextmanager
def locked(path: str) -> Iterator[None]:
    """The lock is a file of its own, since each write replaces the other. A kill frees it."""
    from filelock import FileLock, Timeout

    if not os.path.isdir(os.path.dirname(path) or "."):
        raise LifeError(f"cannot write {strip_controls(path)}: there is no such folder")
    lock = FileLock(os.path.realpath(path) + ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise LifeError(f"another census is using {strip_controls(path)}") from None
    except OSError as error:
        raise LifeError(f"cannot lock {strip_controls(path)}: {error.strerror or error}") from None
    try:
        yield
    finally:
        lock.release()


def write(path: str, haul: Haul, totals: CensusTotals) -> None:
    body = {
        "rule": str(haul.rule),
        "rule_text": haul.rule.source,
        "seed": haul.seed,
        "symmetry": haul.symmetry_name,
        "mirrored": haul.is_mirrored,
        **vars(totals),
    }
    document = {"format": _FORMAT, "version": _VERSION, "sha256": _digest(body), "census": body}
    paths.write_for_user(path, [json.dumps(document).encode(), b"\n"])


def read(path: str) -> Ledger | None:
    """None if there is no such file yet."""
    if not os.path.exists(path):
        return None
    with paths.error_context(path):
        if not os.path.isfile(path):
            raise LifeError("it is not a file")
        with open(path, "rb") as stream:
            body = _checked(stream.read())
        try:
            return _ledger(body)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise LifeError("it is damaged: its totals are not as a census writes them") from None


def _checked(data: bytes) -> Any:
    try:
        document = json.loads(data)
    except (ValueError, RecursionError):
        if _FORMAT.encode() in data[:100]:
            raise LifeError("it is damaged: it is cut short, or is no longer JSON") from None
        document = None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise LifeError("it is not the file of a census" if data else "it is empty")
    if document.get("version") not in (1, _VERSION):
        raise LifeError("it is from a later sparselife, or its version is damaged")
    if document.get("sha256") != _digest(document.get("census")):
        raise LifeError("it is damaged: its checksum does not match")
    return document["census"]


def _ledger(body: dict[str, Any]) -> Ledger:
    totals = CensusTotals(
        int(body["soups"]),
        Counter({code: int(count) for code, count in body["objects"].items()}),
        {code: int(body["samples"][code]) for code in body["objects"]},
        [Lifespan(*map(int, each)) for each in body["lifespans"]],
        list(map(int, body["undecided"])),
    )
    texts = (str(body[key]) for key in ("rule", "rule_text", "seed"))
    rule, rule_text, seed = texts
    symmetry = symmetry_named(body["symmetry"]).name
    return Ledger(rule, rule_text, seed, symmetry, bool(body.get("mirrored")), totals)


def _digest(body: object) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()
