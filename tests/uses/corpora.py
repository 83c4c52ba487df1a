"""Small corpora for the tests of uses."""

from dataclasses import replace

from tests.corpus.notation import PUT, SLEEP, conllu

GIVE = "She/PRP/nsubj/2 gave=give/VBD/root/0 him/PRP/iobj/2 a/DT/det/5 cup/NN/obj/2"
BREAK = "A/DT/det/2 boy/NN/nsubj/3 broke=break/VBD/root/0 the/DT/det/5 cup/NN/obj/3"
# "Broken" adds head:obj=cup to the counts of "break", but is no use of it.
BROKEN = "The/DT/det/3 broken=break/VBN/amod/3 cup/NN/nsubj/4 fell=fall/VBD/root/0"
GIVE_UP = "Zoe/NNP/nsubj/2 gave=give/VBD/root/0 up/RP/compound:prt/2 hope/NN/obj/2"
# One use with the same feature twice.
TWICE = (
    "Boys=boy/NNS/nsubj/2 ran=run/VBD/root/0 in/IN/case/4 towns=town/NNS/obl/2 and/CC/cc/2 "
    "in/IN/case/7 towns=town/NNS/obl/2 fast/RB/advmod/2 fast/RB/advmod/2"
)
NO_VERB = "Good/JJ/amod/2 morning/NN/root/0"
SENTENCES = [PUT, SLEEP, GIVE, BREAK, BROKEN, GIVE_UP, TWICE, NO_VERB]


def document(name, *sentences, **metadata):
    heading = [f"# newdoc id = {name}", *(f"# meta::{k} = {v}" for k, v in metadata.items())]
    body = (f"# sent_id = {name}-{at}\n{conllu(tree)}" for at, tree in enumerate(sentences, 1))
    return "\n".join([*heading, "".join(body)])


CORPUS = document("diary", PUT, NO_VERB, BREAK, BROKEN, genre="private", year=1850) + document(
    "news", SLEEP, GIVE, GIVE_UP, BREAK, TWICE, genre="public", year=1900
)


def write_corpus(folder, text=CORPUS, name="corpus.conllu"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text, "utf-8")
    return folder / name


def attached(uses, **extras):
    """Attach made-up vectors or senses."""
    return replace(uses, _selected=replace(uses._selected, **extras))
