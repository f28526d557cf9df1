"""What a user or a pattern may name as a rule: a notation, a name, or a `.rule` file."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import IO

from sparselife.errors import LifeError, Remedy, UnknownRule
from sparselife.model.rules import notations
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.support.text import nearest, quoted


def find_rule(text: str, beside: Sequence[str | IO[bytes]] | None = None) -> Rule:
    """The rule that a user names; or, with the folders and archives `beside` it, a pattern."""
    try:
        rule = notations.parse(text)
    except LifeError as error:
        if found := _from_file(text.strip(), beside or (), None):
            return found
        raise (_unknown(text) if isinstance(error, UnknownRule) else error) from None
    # The user's own WireWorld.rule goes before ours. Other programs know none of our nicknames,
    # so in a pattern, Coral is first of all Coral.rule.
    if rule.is_table or (beside is not None and rule != LIFE and _is_nickname(text)):
        return _from_file(rule.name if rule.is_table else text, beside or (), rule) or rule
    return rule


def _is_nickname(text: str) -> bool:
    from sparselife.model.rules.named import notation_of

    return notation_of(text) is not None


def _from_file(name: str, beside: Sequence[str | IO[bytes]], known: Rule | None) -> Rule | None:
    from sparselife.storage import rule_lookup, search_path

    own = search_path.own_places()
    places = [*beside, "", *own, *(os.path.join(each, "Rules") for each in own)]
    places += [] if known else search_path.gollys_rule_folders()
    return rule_lookup.look_up(name, places, known)


def goes_without_saying(rule: Rule, folder: str | None) -> bool:
    """Whether a pattern in this folder would find the rule again, and elsewhere no other."""
    if not rule.source:
        return True
    from sparselife.storage import rule_lookup, search_path

    with suppress(LifeError):
        if notations.parse(rule.name) != rule:
            return False
    places = ([] if folder is None else [folder]) + search_path.gollys_rule_folders()
    try:
        return rule_lookup.look_up(rule.name, places) == rule
    except LifeError:
        return False


def _unknown(text: str) -> UnknownRule:
    from sparselife.model.rules.named import NAMED, key

    advice = "write one like B36/S23, or see"
    listing = Remedy(f"{advice} `rules`", f"{advice} `sparselife -c rules`")
    # Half the names that there are have "life" in them, so that one is no suggestion.
    remedy = nearest(key(text), NAMED.keys() - {"life"}, cutoff=0.8) or listing
    return UnknownRule(f"{quoted(text)} is an unknown rule", remedy)
