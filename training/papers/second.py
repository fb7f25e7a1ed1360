"""The table of "Semantic Textual Similarity Using Machine Learning Algorithms"."""

import sys
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from sklearn.model_selection import train_test_split

from spacy_sts import ModelError
from spacy_sts.model.metrics import pearson
from training.data import splits
from training.markdown import markdown_table
from training.papers import published
from training.papers.features import FeatureCache, Table, fit_and_predict

PAPER_SEED = 9
SEEDS = range(20)
# Spanish and Turkish have no English translation here, so they use the multilingual features.
TRACKS = {
    "track1.ar-ar": "paper",
    "track2.ar-en": "paper",
    "track3.es-es": "multilingual",
    "track5.en-en": "paper",
    "track6.tr-en": "multilingual",
}


def _correlation(table: Table, regressor: str, seed: int) -> float:
    rows, test, gold, test_gold = train_test_split(
        table.rows, table.gold, test_size=0.2, random_state=seed
    )
    return pearson(fit_and_predict(regressor, rows, gold, test, seed), test_gold)


def report(data: Path, cache: FeatureCache) -> str:
    header = ["Regressor"]
    single = {regressor: [regressor] for regressor in published.SECOND}
    repeated = {regressor: [regressor] for regressor in published.SECOND}
    for column, (track, features) in enumerate(TRACKS.items()):
        rows = splits.semeval_2017(data, track, translated=".ar-" in track)
        try:
            table = cache.table(rows, features)
        except ModelError as error:
            print(f"Leaving out {track}. {error}", file=sys.stderr)
            continue
        header.append(track.split(".")[1] + ("" if features == "paper" else " (multilingual)"))
        for regressor, printed in published.SECOND.items():
            scores = Parallel(n_jobs=2)(delayed(_correlation)(table, regressor, s) for s in SEEDS)
            theirs = published.figures(printed)[column]
            single[regressor].append(f"{scores[SEEDS.index(PAPER_SEED)]:.3f} ({theirs:.3f})")
            repeated[regressor].append(f"{np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f}")
    parts = [
        f"### One 80/20 split, seed {PAPER_SEED}",
        markdown_table(header, single.values()),
        f"### Mean and standard deviation over {len(SEEDS)} splits",
        markdown_table(header, repeated.values()),
    ]
    return "\n\n".join(parts)
