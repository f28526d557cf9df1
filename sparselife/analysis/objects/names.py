"""What people call the objects of Conway's Life."""

from functools import cache

from sparselife.model.rules.rule import LIFE, Rule
from sparselife.storage import library

# What soups often leave, beyond the library's patterns. The names are the Life Lexicon's.
_COMMON = {
    "xs14_69bqic": "paperclip",
    "xs8_3pm": "shillelagh",
    "xs14_g88b96z123": "big-s",
    "xs8_35ac": "long-ship",
    "xs10_g8o652z01": "boat-tie",
    "xs16_g88m996z1221": "bi-pond",
    "xs9_178ko": "trans-boat-with-tail",
    "xs10_35ako": "long-long-ship",
    "xs11_g8o652z11": "ship-tie-boat",
    "xs9_25ako": "long-long-boat",
    "xs8_312ko": "canoe",
    "xs12_raar": "table-on-table",
    "xs16_j1u0696z11": "beehive-and-dock",
    "xs18_rhe0ehr": "dead-spark-coil",
    "xs8_178k8": "tub-with-tail",
    "xs10_178kk8": "beehive-with-tail",
    "xs10_32qr": "block-on-table",
    "xs15_354cgc453": "moose-antlers",
    "xs8_31248c": "long-long-snake",
    "xp2_0g0k053z32": "quadpole",
    "xp2_rhewehr": "spark-coil",
    "xs11_g0s453z11": "elevener",
    "xs14_39e0e93": "bookends",
    "xs14_69bo8a6": "fourteener",
    "xs14_j1u066z11": "block-and-dock",
    "xs17_2ege1ege2": "twinhat",
    "xs7_3lo": "long-snake",
}


def name_of(apgcode: str, rule: Rule) -> str | None:
    return _names().get(apgcode) if rule == LIFE else None


@cache
def _names() -> dict[str, str]:
    of_life = (entry for entry in library.entries() if entry.pattern.rule is None)
    periodic = (entry for entry in of_life if "apgcode" in entry.facts)
    return _COMMON | {entry.facts["apgcode"]: entry.name for entry in periodic}
