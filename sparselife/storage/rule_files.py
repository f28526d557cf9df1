"""What a user or a pattern may name as a rule: a notation, a name, or a `.rule` file."""

import os
from collections.abc import Sequence
from typing import IO

from sparselife.errors import LifeError, UnknownRule
from sparselife.errors.remedies import ListRules
from sparselife.model.rules import notations
from sparselife.model.rules.rule import Rule
from sparselife.support.text import nearest, quoted


def find_rule(text: str, beside: Sequence[str | IO[bytes]] = ()) -> Rule:
    """`beside` has the folders and the archives to try first."""
    try:
        rule = notations.parse(text)
    except LifeError as error:
        if found := _from_file(text.strip(), beside, tries_golly=True):
            return found
        raise (_unknown(text) if isinstance(error, UnknownRule) else error) from None
    # The user's own WireWorld.rule goes before ours.
    return (rule.is_table and _from_file(rule.name, beside, tries_golly=False)) or rule


def _from_file(name: str, beside: Sequence[str | IO[bytes]], tries_golly: bool) -> Rule | None:
    from sparselife.storage import rule_lookup, search_path

    own = search_path.own_places()
    places = [*beside, "", *own, *(os.path.join(each, "Rules") for each in own)]
    places += search_path.gollys_rule_folders() if tries_golly else []
    return rule_lookup.look_up(name, places)


def goes_without_saying(rule: Rule, folder: str | None) -> bool:
    """Whether a pattern in this folder would find the rule again, from any working folder."""
    if not rule.source:
        return True
    from sparselife.storage import rule_lookup, search_path

    places = ([] if folder is None else [folder]) + search_path.gollys_rule_folders()
    try:
        return rule_lookup.look_up(rule.name, places) == rule
    except LifeError:
        return False


def _unknown(text: str) -> UnknownRule:
    from sparselife.model.rules.named import NAMED, key

    # Half the names that there are have "life" in them, so that one is no suggestion.
    remedy = nearest(key(text), NAMED.keys() - {"life"}, cutoff=0.8) or ListRules()
    return UnknownRule(f"{quoted(text)} is an unknown rule", remedy)
