"""Random rules of each family, made by way of their notations; and what they mean, spelt out."""

import base64
import functools
import math

from hypothesis import strategies as st

from sparselife.formats import rule_file
from sparselife.model.rules import LIFE, LifeLike
from sparselife.model.rules.notations import parse
from sparselife.model.rules.notations.square import parse_counts, parse_map

LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""]
chances = st.randoms(use_true_random=True)


def counts(chance, least, most):
    return "".join(str(n) for n in range(least, most + 1) if chance.random() < 0.4)


def with_letters(chance, least):
    return "".join(
        count + "".join(letter for letter in LETTERS[int(count)] if chance.random() < 0.6)
        for count in counts(chance, least, 8)
    )


def square_text(chance, least=1):
    """With a `least` of 0, it has B0."""
    kind, zero = chance.choice(["letters", "letters", "H", "V", "MAP", "MAP"]), "0" * (not least)
    if kind == "MAP":
        data = bytearray(chance.randbytes(chance.choice([64, 64, 16, 4])))
        data[0] = data[0] & 127 | 128 * (not least)
        return "MAP" + base64.b64encode(data).decode()
    if kind == "letters":
        return f"B{zero}{with_letters(chance, 1)}/S{with_letters(chance, 0)}"
    most = {"H": 6, "V": 4}[kind]
    return f"B{zero}{counts(chance, 1, most)}/S{counts(chance, 0, most)}{kind}"


def generations_text(chance):
    text, states = square_text(chance), chance.choice([3, 3, 4, 5, 6, 9, 10, 25, 256])
    return (
        f"{text[:-1]}/{states}{text[-1]}"
        if text[0] + text[-1] in ("BH", "BV")
        else f"{text}/{states}"
    )


SHAPES = {
    "M": lambda x, y, r: True,
    "N": lambda x, y, r: abs(x) + abs(y) <= r,
    "C": lambda x, y, r: math.hypot(x, y) < r + 0.5,
    "2": lambda x, y, r: math.hypot(x, y) <= r,
    "+": lambda x, y, r: 0 in (x, y),
    "X": lambda x, y, r: x in (y, -y),
    "*": lambda x, y, r: x in (0, y, -y) or y == 0,
    "#": lambda x, y, r: x in (1, -1) or y in (1, -1),
    "B": lambda x, y, r: x % 2 != y % 2,
    "D": lambda x, y, r: x % 2 == y % 2,
    "H": lambda x, y, r: -r <= x - y <= r,
    "A": lambda x, y, r: x in (0, y) or y == 0,
    "3": lambda x, y, r: (x == 0 and y < 0) or (y == 0 and x < 0) or (x == y and x > 0),
}


def wide_rule(chance, least=1):
    """Its `spelt_out` says what it means, apart from how it was parsed."""
    reach, shape = chance.choice([1, 2, 2, 3, 4]), chance.choice([*SHAPES, "@", "W", "M", "N"])
    places = [(x, y) for y in range(-reach, reach + 1) for x in range(-reach, reach + 1)]
    weights = {at: chance.randrange(16 if shape == "W" else 2) for at in places}
    if shape in SHAPES:
        weights = {at: int(SHAPES[shape](*at, reach)) for at in places}
    middle = shape in "MNC" and chance.choice([0, 1])
    if shape == "W":
        weights = {
            at: weight % (16 if least and at[0] < 0 else 8) for at, weight in weights.items()
        }
        weights[1, 0] = 7
        shape += "".join(f"{weight:x}" for weight in weights.values())
        weights = {at: 8 - weight if weight > 7 else weight for at, weight in weights.items()}
    else:
        weights[1, 0], weights[0, 0] = weights[1, 0] or shape == "@", int(middle)
    if shape == "@":
        bits = "".join(str(int(weight)) for at, weight in weights.items() if any(at))
        shape += f"{int(bits, 2):0{len(bits) // 4}x}"
    total = sum(weight for weight in weights.values() if weight > 0)
    states = chance.choice([0, 0, 3, 7]) if least else 2
    first = least and chance.randint(1, max(1, total // 5))
    birth = set(range(first, min(total, first + total // 4) + 1))
    survival = set(range(chance.randint(0, total // 4), chance.choice([total // 2, total]) + 1))
    if middle:
        lists = f"M1,S{min(survival)}..{max(survival)},B{min(birth)}..{max(birth)}"
    else:
        birth, survival = (each ^ {chance.randint(1, total)} for each in (birth, survival))
        lists = f"S{','.join(map(str, survival))},B{','.join(map(str, birth))}"
    rule = parse(f"R{reach},C{states},{lists},N{shape}")

    def lives(is_alive):
        tally = sum(weight for at, weight in weights.items() if is_alive(*at))
        return tally in (survival if is_alive(0, 0) else birth)

    rule.spelt_out = lives
    return rule


def b0_rule(chance):
    if chance.random() < 0.3:
        return wide_rule(chance, least=0)
    text = square_text(chance, least=0)
    rule = parse(text)
    table = (parse_map(text) if text[0] == "M" else parse_counts(text.lower(), text)).table
    rule.spelt_out = functools.partial(_in_table, table)
    return rule


NEIGHBOURHOODS = {
    "Moore": (8, "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
    "vonNeumann": (4, "rotate4 rotate4reflect reflect_horizontal"),
    "hexagonal": (6, "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": (2, "reflect"),
}


def table_text(chance):
    """Lively enough that most cells match some line, and never in state 0 among zeros."""
    states, neighbourhood = chance.choice([2, 3, 4, 5, 9, 10, 40]), chance.choice([*NEIGHBOURHOODS])
    count, symmetries = NEIGHBOURHOODS[neighbourhood]
    symmetry = chance.choice(["none", "permute", *symmetries.split()])
    lines = ["@RULE Random", "@TABLE", f"n_states:{states}", f"neighborhood:{neighbourhood}"]
    lines += [f"symmetries:{symmetry}", "var any0={" + ",".join(map(str, range(states))) + "}"]
    lines += [f"var any{i}={{any0}}" for i in range(1, 9)]
    for name in "abc":
        values = chance.sample(range(states), chance.randint(1, min(states, 3)))
        lines.append(f"var {name}={{{','.join(map(str, values))}}}")
    lines.append(",".join("0" * (count + 2)))
    for _ in range(8):
        entries = [f"any{i}" for i in range(count + 1)]
        for place in chance.sample(range(count + 1), chance.randint(1, 3)):
            entries[place] = chance.choice(["a", "b", "c", "1", str(chance.randrange(states))])
        outputs = [str(chance.randrange(states)), "0", *sorted(set(entries) & set("abc"))]
        lines.append(",".join([*entries, chance.choice(outputs)]))
    return "\n".join(lines) + "\n"


def tree_text(chance):
    states, neighbours = chance.choice([2, 3, 6, 12]), chance.choice([4, 8])
    nodes = []
    for level in range(1, neighbours + 2):  # four nodes a level, of which the first stays quiet
        first, choices = (0, states) if level == 1 else (len(nodes) - 4, 4)
        for index in range(4 if level <= neighbours else 1):
            entries = [first + chance.randrange(choices) for _ in range(states)]
            entries[0] = entries[0] if index else first
            nodes.append(" ".join(map(str, [level, *entries])))
    settings = f"num_states={states}\nnum_neighbors={neighbours}\nnum_nodes={len(nodes)}"
    return "\n".join(["@RULE Random", "@TREE", settings, *nodes, ""])


rule_files = chances.map(table_text) | chances.map(tree_text)
life_like = st.just(LIFE) | st.builds(
    LifeLike, st.frozensets(st.integers(1, 8), min_size=1), st.frozensets(st.integers(0, 8))
)
FAMILIES = {
    "square": chances.map(square_text).map(parse),
    "generations": chances.map(generations_text).map(parse),
    "wide": chances.map(wide_rule),
    "b0": chances.map(b0_rule),
    "table": rule_files.map(lambda text: rule_file.read(text, "Random")),
    "built-in table": st.sampled_from(["WireWorld", "LifeHistory", "B2/S34HHistory"]).map(parse),
}


def naive_state(rule, state_at, generation=0):
    """The next state of a cell, given the state at each offset from it."""
    if rule.is_table:
        node = rule.tree.root
        for cell in rule.tree.cells:
            node = rule.tree.nodes[node][state_at(*cell)]
        return node
    lives = getattr(rule, "spelt_out", None) or functools.partial(_in_table, rule.table)
    if rule.has_b0:  # the true cells are these, or all the others if the background is alive
        backgrounds = (True, True) if lives(lambda dx, dy: True) else (False, True)
        now, then = backgrounds[generation % 2], backgrounds[1 - generation % 2]
        return int(lives(lambda dx, dy: state_at(dx, dy) != now) != then)
    square = [state_at(dx, dy) == 1 for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    if isinstance(rule, LifeLike):
        return int(sum(square) - 1 in rule.survival if square[4] else sum(square) in rule.birth)
    return _aged(state_at(0, 0), lives(lambda dx, dy: state_at(dx, dy) == 1), rule.states)


def _in_table(table, is_alive):
    square = "".join("01"[is_alive(dx, dy)] for dy in (-1, 0, 1) for dx in (-1, 0, 1))
    return bool(table >> int(square, 2) & 1)


def _aged(state, lives, states):
    if state == 0:
        return int(lives)
    return 1 if state == 1 and lives else (state + 1) % states
