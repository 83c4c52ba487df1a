"""A paragraph of method for a paper, written from the steps and settings that were really used."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import PurePath
from typing import Any, NamedTuple

from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.corpus.formats import endings
from verbclust_lab.corpus.parser.parsing import MODEL
from verbclust_lab.recipes.evidence import WORDS, Evidence
from verbclust_lab.recipes.table import RECIPES
from verbclust_lab.steps.record import Step
from verbclust_lab.wording import plural


class Reference(NamedTuple):
    """``cited`` is how the text names it. ``place`` has BibTeX's fields for where it appeared."""

    cited: str
    kind: str
    authors: str
    title: str
    place: dict[str, str]

    @property
    def year(self) -> str:
        return self.cited[-4:]

    def __str__(self) -> str:
        place = ", ".join(self.place.values()).replace("--", "–")
        return f"{self.authors.replace(' and ', '; ')} ({self.year}). {self.title}. {place}."

    def bibtex(self) -> str:
        fields = {"author": self.authors, "title": f"{{{self.title}}}", "year": self.year}
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in (fields | self.place).items())
        return f"@{self.kind}{{{self.cited.split()[0].lower()}{self.year},\n{lines}}}\n"


MIXTURE = Reference(
    "Vlachos et al. 2009",
    "inproceedings",
    "Vlachos, Andreas and Korhonen, Anna and Ghahramani, Zoubin",
    "Unsupervised and constrained Dirichlet process mixture models for verb clustering",
    {
        "booktitle": "Proceedings of the Workshop on Geometrical Models of Natural Language "
        "Semantics",
        "pages": "74--82",
    },
)
SPLIT_MERGE = Reference(
    "Dahl 2003",
    "techreport",
    "Dahl, David B.",
    "An improved merge-split sampler for conjugate Dirichlet process mixture models",
    {"institution": "Department of Statistics, University of Wisconsin--Madison"},
)
SPACY = Reference(
    "Honnibal et al. 2020",
    "misc",
    "Honnibal, Matthew and Montani, Ines and Van Landeghem, Sofie and Boyd, Adriane",
    "spaCy: Industrial-strength natural language processing in Python",
    {"howpublished": "Zenodo", "doi": "10.5281/zenodo.1212303"},
)
_FRAMES = {
    ("particles", "lemma"): "A verb with a particle counted as a verb of its own.",
    ("particles", "frame"): "Particles were part of the frame.",
    ("obliques", "all"): "Frames showed every oblique phrase.",
    ("obliques", "most"): "Frames showed oblique phrases other than plain adjuncts.",
    ("obliques", "arguments"): "Frames showed the oblique phrases judged to be a verb's arguments.",
    ("obliques", "none"): "Frames showed no oblique phrase.",
    ("case", False): "Frames showed no case.",
}


class Method(NamedTuple):
    paragraph: str
    references: list[Reference]

    def bibtex(self) -> str:
        return "\n".join(reference.bibtex() for reference in self.references)


def method(now: Snapshot) -> Method:
    """Tell how the clusters came about, and list the works that the telling cites."""
    sentences = [*_corpus(now), *_rows(now), *_sampling(now), *_reading(now)]
    paragraph = " ".join(dict.fromkeys(sentences + now.clustering.draws.caveats()))
    cited = [work for work in (SPLIT_MERGE, SPACY, MIXTURE) if work.cited in paragraph]
    return Method(paragraph, cited)


def _and(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def _corpus(now: Snapshot) -> Iterator[str]:
    framing: dict[str, Any] = {}
    for step in now.base.steps:
        yield from _step(step, now)
        framing |= step.options if step.call in ("extract", "reframe") else {}
    yield from (text for (name, value), text in _FRAMES.items() if framing.get(name) == value)
    if (framing.get("pool") or 1) > 1:
        yield f"Frames with fewer than {framing['pool']:,} uses were pooled."
    if now.by == "sense":
        yield "Each verb's uses were grouped into senses automatically."
        if corrections := now.edits.senses:
            yield f"We made {plural(len(corrections), 'correction')} to the senses."


def _step(step: Step, now: Snapshot) -> Iterator[str]:
    call, options, found = step
    if call in ("load_verbs", "load_uses"):
        part = "table" if call == "load_verbs" else "sample of uses"
        yield f"The data are the {part} “{options['name']}” that comes with verbclust-lab."
    elif call == "read_verbs":
        yield f"The data were read from the table “{now.base.name}”."
    elif call == "extract":
        corpus = f"the dependency trees of the corpus “{found.get('name', now.base.name)}”"
        yield f"Uses of verbs, with their frames and arguments, were taken from {corpus}."
        files = () if now.uses is None else now.uses.documents["file"]
        formats = {endings.checked(options.get("format")) or endings.by_ending(f) for f in files}
        if "model" in options or formats - {None, *endings.WITH_TREES}:
            model = PurePath(options.get("model", MODEL)).name
            yield f"Text was parsed with spaCy ({SPACY.cited}) and its model {model}."
    elif call == "select":
        yield f"Only uses with {_conditions(options)} were kept."
    elif call == "made" and step is now.base.steps[0]:
        yield f"The data are the table “{now.base.name}”."
    if options.get("min_count", 1) > 1:
        row = options.get("by", "verb").capitalize()
        yield f"{row}s with fewer than {options['min_count']:,} uses were left out."


def _conditions(options: Mapping[str, Any]) -> str:
    """Name what was selected by. Documents' facts may be people's names, and so are not given."""
    words = [f"a chosen {name}" for name in options.get("metadata", ())]
    for name, values in options.items():
        if name in ("verb", "frame", "feature", "sense") and len(values) <= 3:
            words.append(f"the {name} {' or '.join(map(str, values))}")
        elif name != "metadata":
            words.append(f"a chosen {'id' if name == 'use' else name.removesuffix('s')}")
    return _and(words)


def _rows(now: Snapshot) -> Iterator[str]:
    data, settings, recipe = now.data, now.settings, RECIPES[now.settings.recipe]
    evidence = Evidence(data, settings.evidence)
    kinds = recipe.reads([*evidence.columns, *["vector"] * (evidence.vectors is not None)])
    named = {**WORDS}
    if data.encoder:
        named["vector"] = f"vectors from {PurePath(data.encoder).name}"
    among = f" of the {len(now.source):,}" * (len(data) < len(now.source))
    yield f"We clustered {len(data):,}{among} {now.by}s by their {_and([named[k] for k in kinds])}."
    if now.outdated:
        yield f"The rows were made by the recipe “{settings.recipe}” of an earlier release."
        return
    yield recipe.method
    if granularity := settings.granularity or recipe.granularity:
        yield f"Each row was scaled to a total of {granularity:g}."


def _sampling(now: Snapshot) -> Iterator[str]:
    settings, posterior = now.settings, now.clustering.draws.posterior
    chains, draws, _ = posterior.labels.shape
    release = "" if now.outdated else f" {version('verbclust-lab')}"
    yield (
        f"The model was a Dirichlet process mixture of multinomials ({MIXTURE.cited}), as "
        f"implemented in verbclust-lab{release}."
    )
    usual = RECIPES[settings.recipe].split_merge
    splits = usual if settings.split_merge is None else settings.split_merge
    moves = "Gibbs sampling" + f" with split-merge moves ({SPLIT_MERGE.cited})" * splits
    yield f"It was fitted by {moves} in {plural(chains, 'chain')}, from the seed {settings.seed}."
    if not posterior.provisional:
        yield (
            f"After {plural(settings.burn_in, 'sweep')} of burn-in, each chain gave "
            f"{plural(draws, 'draw')}, {plural(settings.lag, 'sweep')} apart."
        )
    if settings.alpha is None:
        yield f"The concentration was sampled under its {settings.alpha_prior} prior."
    else:
        yield f"The concentration was fixed at {settings.alpha:g}."
    links = now.constraints
    given = {"must-link": links.must, "cannot-link": links.cannot, "locked class": links.locked}
    if sizes := [plural(len(each), kind) for kind, each in given.items() if each]:
        yield f"Every draw kept the {_and(sizes)} that we gave."


def _reading(now: Snapshot) -> Iterator[str]:
    if now.lens.view == "partition":
        cut = plural(len(now.clustering.draws.partition(now.lens.n)), "cluster")
        level = "that the data suggest" if now.lens.n is None else f"of {cut}"
        yield f"We report the tree of the link probabilities, cut at the level {level}."
    else:
        share = "all" if now.lens.prob_link == 1 else f"more than {100 * now.lens.prob_link:g}%"
        yield f"Two {now.by}s are joined where they share a cluster in {share} of the draws."
    if kept := sum(each.kept for each in now.edits.classes):
        yield f"We then named or edited {plural(kept, 'class')}."
