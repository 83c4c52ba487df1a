"""Which of a table's kinds of evidence a run reads, and settings that would leave it none."""

from dataclasses import replace

from verbclust_lab.clustering.settings import Settings
from verbclust_lab.recipes.evidence import WORDS
from verbclust_lab.recipes.table import RECIPES
from verbclust_lab.verbdata import VerbData


def kinds_read(data: VerbData, settings: Settings) -> list[str]:
    """List the chosen kinds of evidence that the table has and the recipe uses."""
    chosen = [kind for kind in data.evidence if kind in (settings.evidence or data.evidence)]
    return RECIPES[settings.recipe].reads(chosen)


def refuse_unreadable(data: VerbData, settings: Settings) -> None:
    if not _unreadable(data, settings):
        return
    if settings.evidence and {*settings.evidence}.isdisjoint(data.evidence):
        wanted = " or ".join(WORDS[kind] for kind in settings.evidence)
        held = " and ".join(WORDS[kind] for kind in data.evidence)
        raise ValueError(f"This table has no {wanted}. It has {held}.")
    cause = "the evidence is vectors alone" if data.features else "this table has none"
    raise ValueError(f"The {settings.recipe} recipe needs counts, and {cause}.")


def suited(data: VerbData, settings: Settings) -> Settings:
    """Drop the choice of evidence, and then the recipe, if they leave this table nothing."""
    if _unreadable(data, settings):
        settings = replace(settings, evidence=None)
    if _unreadable(data, settings):
        settings = replace(settings, recipe="default", granularity=None)
    return settings


def _unreadable(data: VerbData, settings: Settings) -> bool:
    # Verb forms are no kind that one chooses, so a table of nothing else is the sampler's to judge.
    by_forms = "form" in (settings.evidence or ()) and "form" in data.families()
    return bool(data.evidence) and not by_forms and not kinds_read(data, settings)
