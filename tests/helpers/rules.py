"""Random rules of each family, made by way of their notations; and what they mean, spelt out."""

import base64

from hypothesis import strategies as st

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


life_like = st.just(LIFE) | st.builds(
    LifeLike, st.frozensets(st.integers(1, 8), min_size=1), st.frozensets(st.integers(0, 8))
)
FAMILIES = {
    "square": chances.map(square_text).map(parse),
    "generations": chances.map(generations_text).map(parse),
}


def naive_state(rule, state_at):
    """The next state of a cell, given the state at each offset from it."""
    square = [state_at(dx, dy) == 1 for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    if isinstance(rule, LifeLike):
        return int(sum(square) - 1 in rule.survival if square[4] else sum(square) in rule.birth)
    lives = rule.table >> int("".join("01"[each] for each in square), 2) & 1
    return _aged(state_at(0, 0), lives, rule.states)


def _aged(state, lives, states):
    if state == 0:
        return int(lives)
    return 1 if state == 1 and lives else (state + 1) % states
