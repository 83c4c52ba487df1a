"""What was read and what was left out, in sentences for the user."""

from collections.abc import Iterable, Iterator

from verbclust_lab.corpus.extraction.assembly import Assembly
from verbclust_lab.corpus.extraction.runs import LONG_SENTENCE
from verbclust_lab.corpus.extraction.sources import Remarks
from verbclust_lab.corpus.syntax import reasons
from verbclust_lab.wording import plural, some


def notes_on(found: Assembly, remarks: Iterable[Remarks], min_count: int) -> Iterator[str]:
    counts, repeats, sizes = found.counts, found.repeats, found.sizes
    uses = plural(int(sizes.sum()), "use")
    yield f"Read {plural(counts['sentences'], 'sentence')} with {uses} of verbs."
    if found.left_out:
        yield reasons.note(found.left_out)
    if counts["blanked"]:
        yield f"Left out {plural(counts['blanked'], 'use')} in sentences that a gap (@ @) cuts off."
    if repeats["dropped"]:
        dropped = plural(repeats["dropped"], "sentence")
        yield f"Left out {dropped} that repeated an earlier one word for word."
    elif count := repeats["all"]:
        long = f", {repeats['long']:,} with {LONG_SENTENCE} words or more"
        yield (
            f"{plural(count, 'sentence')} with a verb repeat{'s' * (count == 1)} an earlier "
            f"one{long * bool(repeats['long'])}. To leave repeats out, pass drop_repeats=True."
        )
    if (rare := sizes[(sizes > 0) & (sizes < min_count)]).size:
        yield (
            f"Left out {plural(len(rare), 'verb')} with fewer than {min_count} occurrences "
            f"({plural(int(rare.sum()), 'use')})."
        )
    files: Remarks = {}
    for of_source in remarks:
        for remark, names in of_source.items():
            files.setdefault(remark, []).extend(names)
    yield from (f"{remark}: {some(names)}." for remark, names in files.items())
    if counts["unlemmatised"]:
        yield (
            f"Found no lemmas for {counts['unlemmatised']:,} of {plural(counts['verbs'], 'verb')}: "
            "word forms stand in."
        )
