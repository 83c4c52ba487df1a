from verbclust_lab.corpus.batching import in_batches


def test_a_batch_ends_with_the_item_that_fills_it():
    words = ["a", "bb", "cccc", "", "d"]
    assert list(in_batches(words, size=3, size_of=len)) == [["a", "bb"], ["cccc"], ["", "d"]]
    assert list(in_batches([], size=3, size_of=len)) == []
