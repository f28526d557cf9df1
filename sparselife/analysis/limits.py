"""How far the analysis goes. Past a limit, a name or a list is `null`, or the job is refused."""

from sparselife.errors import LifeError
from sparselife.model.rules import Rule

GENERATIONS = 100_000  # that a pattern is followed for, unless the user says otherwise
CELLS_GAINED = 20_000  # with no such word, it is not followed far past this

SEPARATED_RANGE = 10  # of a rule whose objects are told apart
SEPARATED_CELLS = 1_000_000
OBJECT_PERIOD = 1024  # of an object that `objects` finds
REWOUND_PERIOD = 4096  # of a whole board that is taken back, or given its apgcode in Python
EMITTING_CELLS = 50_000  # of a growing pattern whose objects are counted
COLLIDING_CELLS = 10_000  # of each of two patterns
COLLISION_WORK = 200_000_000  # pairs of their cells, over all phases and orientations

# In cells over a whole period.
OBJECT_SIZE = 2_000_000  # of one object
NAMED_SIZE = 200_000  # of a board that repeats, and gets an apgcode and a list of objects
NAMED_SIDE = 2_000  # of its box

STATISTICS_PERIOD, STATISTICS_BLOCKS = 10_000, 50_000  # the latter over a whole period


def check_separable(rule: Rule) -> None:
    if rule.range > SEPARATED_RANGE:
        raise LifeError(f"objects are told apart only up to a range of {SEPARATED_RANGE}")
