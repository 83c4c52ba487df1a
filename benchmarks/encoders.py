"""Each encoder's speed beside a plain forward pass, and what its vectors know of verbs.

python -m benchmarks.encoders UD_ENGLISH_EWT SENSES.csv [MODEL ...]
"""

import argparse
import tempfile
import time

import numpy as np
import pandas as pd
import torch
import transformers
from sklearn.metrics import average_precision_score

import verbclust_lab as vc
from verbclust_lab.uses.encoder.encoding import ENGLISH, MULTILINGUAL
from verbclust_lab.uses.encoder.model import Encoder, Window

USES_OF_A_SENSE, TIMED, BATCH = 6, 960, 32


def plain_pass(model: transformers.PreTrainedModel, windows: list[Window]) -> None:
    """Read the same windows with the whole model, in padded batches."""
    for first in range(0, len(windows), BATCH):
        rows = [torch.tensor(window.pieces) for window in windows[first : first + BATCH]]
        pieces = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
        with torch.inference_mode():
            model(pieces.clamp(min=0), attention_mask=pieces >= 0, output_hidden_states=True)


def speeds(name: str, uses: vc.Uses) -> dict[str, float]:
    """Count uses a CPU second. Both sides are loaded and warmed first, and share their windows."""
    rows = uses._rows[:TIMED]
    spans = uses._store.uses.take(rows)
    encoder, model = Encoder(name), transformers.AutoModel.from_pretrained(name)
    cut = map(encoder.window, uses._store.texts(rows), spans["start"], spans["end"])
    windows = [window for window in cut if window]
    passes = {
        "plain": lambda some: plain_pass(model, some),
        "ours": lambda some: [encoder.read(batch) for batch in encoder.batches(some)],
    }
    found = {}
    for kind, read in passes.items():
        # The plain pass is slow, and its speed does not depend on the number of windows.
        timed = windows[:: 8 if kind == "plain" else 1]
        read(timed[:2])
        start = time.process_time()
        read(timed)
        found[kind] = len(timed) / (time.process_time() - start)
    return found | {"times": found["ours"] / found["plain"]}


def precision(points: np.ndarray, labels: pd.Series, rivals: np.ndarray) -> float:
    """Rank each use's rivals by likeness, and average the precision of those with its label."""
    values = labels.fillna("").to_numpy(dtype=object)
    same = (values[:, None] == values) & (values != "")
    return np.mean(
        [
            average_precision_score(hits[among], likeness[among])
            for hits, likeness, among in zip(same, points @ points.T, rivals, strict=True)
            if 0 < hits[among].sum() < among.sum()
        ]
    )


def quality(name: str, uses: vc.Uses, table: pd.DataFrame) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        vectors = uses.encode(name, per_verb=None, cache=cache, progress=False)._selected.vectors
    asked = np.isin(vectors.rows + 1, table["use"])
    table = table.set_index("use").loc[vectors.rows[asked] + 1]
    values = vectors.values[asked].astype(float)
    points = (values - values.mean(axis=0)) / values.std(axis=0)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    verbs = table["verb"].to_numpy(dtype=object)
    one_verb, classed = verbs[:, None] == verbs, table["verbnet"].notna().to_numpy()
    return {
        "sense": precision(points, table["roleset"], one_verb & ~np.eye(len(verbs), dtype=bool)),
        "class": precision(points, table["verbnet"], ~one_verb & classed),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank")
    parser.add_argument("senses")
    parser.add_argument("models", nargs="*", default=[ENGLISH, MULTILINGUAL])
    options = parser.parse_args()
    torch.set_num_threads(1)
    transformers.logging.set_verbosity_error()
    gold = pd.read_csv(options.senses, dtype={"verbnet": str}).drop(columns="verb")
    uses = vc.extract(options.treebank, jobs=1, progress=False).uses
    table = uses.to_frame().merge(gold, on=["sentence", "token"]).sample(frac=1, random_state=0)
    common = table.groupby("roleset")["use"].transform("size") >= USES_OF_A_SENSE
    table = table[common].groupby("roleset").head(USES_OF_A_SENSE)
    uses = uses.select(use=table["use"])
    print(uses)
    for name in options.models:
        found = speeds(name, uses) | quality(name, uses, table)
        print(name, *(f"{key} {value:.3f}" for key, value in found.items()), flush=True)


if __name__ == "__main__":
    main()
