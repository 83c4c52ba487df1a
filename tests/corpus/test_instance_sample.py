import verbclust_lab as vc
from verbclust_lab.data.instance_sample import choose, common_nouns, eligible

NOUNS = {"clerk", "letter", "truck"}


def sentence(verb, thing, filler, adverbs=0):
    words = [("clerk", "NOUN", 2, "nsubj"), (verb, "VERB", 0, "root")]
    words += [("often", "ADV", 2, "advmod")] * adverbs
    words += [(thing, "NOUN", 2, "obj"), (filler, "PUNCT", 2, "punct")]
    rows = (
        f"{at}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n"
        for at, (word, tag, head, label) in enumerate(words, 1)
    )
    return "".join(rows) + "\n"


def test_only_near_habitual_and_unrepeated_uses_are_drawn(tmp_path):
    sound = [sentence("send", "letter", "." * n) for n in range(1, 6)]
    repeated, far = sound[0], sentence("send", "letter", "!", adverbs=8)
    unusual, unknown = sentence("send", "truck", "."), sentence("send", "memorandum", ".")
    corpus, words = tmp_path / "corpus.conllu", tmp_path / "words.txt"
    corpus.write_text("".join([*sound, repeated, far, unusual, unknown]), "utf-8")
    words.write_text(" clerk letter truck " * 5, "utf-8")
    uses = vc.extract(corpus, language="en", progress=False).uses
    assert list(eligible(uses, NOUNS).index) == list(uses.to_frame()["use"][:5])
    drawn = choose(uses, common_nouns([words]), {"send"}, 1, 4)
    assert len(set(drawn)) == 4 and set(drawn) < set(eligible(uses, NOUNS).index)
