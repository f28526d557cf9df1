"""What would help, as data. A command and Python offer it in different ways, so each words it."""

from collections.abc import Sequence


class Remedy:
    pass


class DidYouMean(Remedy):
    def __init__(self, name: str) -> None:
        self.name = name


class ListPatterns(Remedy):
    """Look through the library."""


class ListRules(Remedy):
    """Look through the rules that have names."""


class SupplyRuleFile(Remedy):
    """Put a rule's file where it is found."""


class NameLiveMarks(Remedy):
    """Have the file read as a grid in which those are live."""


class Resize(Remedy):
    """To the plane, or to this size if there is a bounded world so large."""

    def __init__(self, size: tuple[int, int] | None) -> None:
        self.size = size


class RaiseMemoryCap(Remedy):
    pass


class SaveAs(Remedy):
    def __init__(self, *formats: str) -> None:
        self.formats = formats


class SaveAsTree(Remedy):
    """Macrocell lists no cells, so it holds any number of them."""


class NameFormat(Remedy):
    def __init__(self, formats: Sequence[str]) -> None:
        self.formats = formats


class UseScale(Remedy):
    def __init__(self, scale: int) -> None:
        self.scale = scale


class FewerFrames(Remedy):
    pass


class FewerJobs(Remedy):
    pass
