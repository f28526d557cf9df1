"""Errors and notices as sentences, with the remedy as something to type."""

from sparselife.errors import LifeError, remedies
from sparselife.errors.notices import Notice


def worded(problem: LifeError | Notice) -> str:
    return f"{problem.cause}; {_advice(problem.remedy)}" if problem.remedy else problem.cause


def _advice(remedy: remedies.Remedy) -> str:
    match remedy:
        case remedies.DidYouMean(name=name):
            return f"did you mean {name}?"
        case remedies.ListPatterns():
            return "`patterns` lists the library"
        case remedies.ListRules():
            return "write one like B36/S23, or see `rules`"
        case remedies.Resize(size=(width, height)):
            return f"it would fit in `size {width} {height}` or `size inf`"
        case remedies.Resize():
            return "it would fit in `size inf`"
        case remedies.SupplyRuleFile():
            return "if it is a rule table, put its .rule file beside the pattern"
        case remedies.NameLiveMarks():
            return "--live CHARS names the live marks of a grid"
        case remedies.RaiseMemoryCap():
            return "`engine --memory MB` raises the cap"
        case remedies.SaveAs(formats=formats):
            return " or ".join(f"`save NAME.{format}`" for format in formats) + " would work"
        case remedies.SaveAsTree():
            return "`save NAME.mc` holds any number"
        case remedies.NameFormat(formats=formats):
            return f"add --format {'|'.join(formats)}"
        case remedies.UseScale(scale=scale):
            return f"--scale {scale} would work"
        case remedies.FewerFrames():
            return "fewer --frames would work"
        case remedies.FewerJobs():
            return "try fewer --jobs"
    raise NotImplementedError(remedy)
