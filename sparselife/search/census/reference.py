"""The plain way with one soup, which defines its answer: run it until it is proved settled."""

from itertools import chain

from sparselife import jit
from sparselife.analysis import guesses
from sparselife.analysis.population_history import PopulationHistory
from sparselife.analysis.proofs import Settled, prove_settled
from sparselife.engines.base import Setting
from sparselife.engines.catalogue import HASHLIFE, NATIVE_HASHLIFE
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE
from sparselife.search.census import linear_growth

MAX_SOUP_AGE, MAX_SOUP_POPULATION = 60_000, 10_000  # past either, a soup is undecided
# A wide range takes far longer a generation, so it gets that age over the range squared.
_USUAL_LIFE = 4000  # generations, within which nearly every soup has settled
_LONG_LIFE = 8000


def new_history(rule: Rule) -> PopulationHistory:
    return PopulationHistory(Setting(rule, PLANE), expected=MAX_SOUP_AGE)


def settle(history: PopulationHistory, soup: Cells, looks_ahead: bool = False) -> Settled | None:
    history.start(soup)
    history.run_until_periodic(_USUAL_LIFE)
    wrong_spans, oldest = 0, MAX_SOUP_AGE // history.setting.rule.range**2
    looks_ahead &= guesses.is_like_life(history.setting.rule)
    for _ in chain([None], guesses.checkpoints(history, oldest)):
        if span := guesses.likely_span(history, wrong_spans):
            proof = prove_settled(history, span, oldest)
            if isinstance(proof, Settled):
                return proof
            wrong_spans += proof.is_span_wrong
        if history.populations[-1] > MAX_SOUP_POPULATION:
            break
        if looks_ahead and history.age >= _LONG_LIFE:
            looks_ahead = False
            if _stays_erratic(Board(soup, PLANE, history.setting.rule), history.setting.memory):
                break
    return None


def _stays_erratic(soup: Board, memory: int) -> bool:
    """Whether at the greatest age it neither grows steadily nor repeats, as with a replicator.

    Leaping there is far quicker than counting every generation on the way.
    """
    stepper = Stepper(NATIVE_HASHLIFE if jit.works() else HASHLIFE, memory)
    board, samples = soup, []
    for _ in range(6):
        board = stepper.step(board, MAX_SOUP_AGE // 6)
        samples.append(board.population)
        if board.population > 10 * MAX_SOUP_POPULATION:
            return False
    first, second, third = samples[-3:]
    if abs(first - 2 * second + third) < 200 + (third - first) // 8:
        return False
    history = new_history(soup.rule)
    history.start(board.cells)
    history.run(1024)
    return guesses.likely_span(history, 0) is None


def growing(history: PopulationHistory, soup: Cells) -> list[str] | None:
    """The apgcodes of a soup that did not settle, if it grows steadily."""
    rule, world, memory = history.setting
    # How far past a limit the soup was run depends on the engine, and must make no difference.
    populations = history.populations[: MAX_SOUP_AGE + 1]
    end = next((t for t, n in enumerate(populations) if n > MAX_SOUP_POPULATION), MAX_SOUP_AGE)
    if not guesses.is_like_life(rule) or not _USUAL_LIFE <= end <= history.age:
        return None
    return linear_growth.apgcodes(Board(soup, world, rule), populations[: end + 1], memory)
