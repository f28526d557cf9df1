"""What a user may name as a rule."""

from sparselife.errors import UnknownRule
from sparselife.errors.remedies import ListRules
from sparselife.model.rules import notations
from sparselife.model.rules.rule import Rule
from sparselife.support.text import nearest, quoted


def find_rule(text: str) -> Rule:
    try:
        return notations.parse(text)
    except UnknownRule:
        from sparselife.model.rules.named import NAMED, key

        # Half the names that there are have "life" in them, so that one is no suggestion.
        remedy = nearest(key(text), NAMED.keys() - {"life"}, cutoff=0.8) or ListRules()
        raise UnknownRule(f"{quoted(text)} is an unknown rule", remedy) from None
