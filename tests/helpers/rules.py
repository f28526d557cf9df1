"""Random rules of each family, made by way of their notations; and what they mean, spelt out."""

import base64

from hypothesis import strategies as st

from sparselife.formats.rules import sections
from sparselife.model.rules.notations import parse
from sparselife.model.rules.rule import LIFE, LifeLike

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
    "table": rule_files.map(lambda text: sections.read(text, "Random")),
    "built-in table": st.sampled_from(["WireWorld", "LifeHistory", "B2/S34HHistory"]).map(parse),
}


def naive_state(rule, state_at):
    """The next state of a cell, given the state at each offset from it."""
    if rule.is_table:
        node = rule.tree.root
        for cell in rule.tree.cells:
            node = rule.tree.nodes[node][state_at(*cell)]
        return node
    square = [state_at(dx, dy) == 1 for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    if isinstance(rule, LifeLike):
        return int(sum(square) - 1 in rule.survival if square[4] else sum(square) in rule.birth)
    lives = rule.table >> int("".join("01"[each] for each in square), 2) & 1
    return _aged(state_at(0, 0), lives, rule.states)


def _aged(state, lives, states):
    if state == 0:
        return int(lives)
    return 1 if state == 1 and lives else (state + 1) % states
