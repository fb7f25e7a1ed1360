"""Fit the weights that tell a wording that claims nothing, and measure them on rows kept aside."""

import json
from pathlib import Path
from random import Random

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from spacy_sts.text.statements import read_statements
from spacy_sts.verify.claims import read_claims
from spacy_sts.verify.idle import WEIGHTS_FILE, cues, sounds_idle
from training.judge import sourced
from training.judge.sourced import Sourced
from training.judge.texts import is_aside, lines
from training.judge.written import FOLDER, written_rows
from training.options import parse_options

_IDLE_WEIGHT = 6
"""The claims are many more."""
_ASIDE_ONE_IN = 4
_CLAIMS_LOST = 0.02
"""Of those kept aside. One is skipped only if the judge finds it idle too."""


def _read(rows: list[Sourced]) -> list[str]:
    claims = (
        claim for row in rows for claim in read_claims(read_statements(row.text), row.question)
    )
    return [claim.text for claim in claims if claim]


def _own_claims(*, aside: bool) -> list[Sourced]:
    """In the first person, as most of what claims nothing is too."""
    own = lines(FOLDER / "own_claims.txt")
    return [Sourced("own", line, ()) for line in own if is_aside(line, _ASIDE_ONE_IN) == aside]


def statements(data: Path, *, aside: bool) -> tuple[list[str], list[str]]:
    """Claims, and what claims nothing. Bare titles are told by their layout, and left out."""
    rng, claims = Random(0), list(sourced.written(data, aside=aside))
    replies = list(sourced.replies(data, rng))
    claims += [
        Sourced(row["kind"], row["text"], ())
        for row in written_rows(data, "triples", aside=aside)
        if row["text"].endswith(".") and row["kind"] != "nonanswer"
    ]
    claims += [sourced.framed(row, rng) for row in claims[::3]]
    if not aside:
        bare = [
            row._replace(question="") for row in replies if not row.text.startswith(("Yes", "No"))
        ]
        claims += [*replies, *bare, *sourced.fool_me_twice(data, 1)]
        claims += _IDLE_WEIGHT * _own_claims(aside=False)
    questions = [row.question for row in replies]
    idle = [row for _ in range(2) for row in sourced.idle(rng, [()], questions, aside=aside)]
    if not aside:
        idle += 2 * [Sourced("idle", line, ()) for line in lines(FOLDER / "idle_wordings.txt")]
    return _read(claims), _read(
        [
            r
            for r in idle
            if not (r.text[-1].isalpha() and r.text[0].isupper() and "," not in r.text)
        ]
    )


def main() -> None:
    data = parse_options(__doc__).data
    claims, idle = statements(data, aside=False)
    counter = CountVectorizer(analyzer=cues, min_df=2)
    learner = LogisticRegression(fit_intercept=False, class_weight={1: _IDLE_WEIGHT}, max_iter=1000)
    learner.fit(counter.fit_transform(claims + idle), [0] * len(claims) + [1] * len(idle))
    aside = statements(data, aside=True)
    bar = np.quantile(learner.decision_function(counter.transform(aside[0])), 1 - _CLAIMS_LOST)
    weights = dict(zip(counter.get_feature_names_out(), learner.coef_[0].tolist(), strict=True))
    weights["^"] -= bar  # Every statement has this cue.
    kept = {cue: round(weight, 2) for cue, weight in weights.items() if abs(weight) >= 0.03}
    WEIGHTS_FILE.write_text(json.dumps(kept) + "\n")
    measured = *aside, _read(_own_claims(aside=True))
    for name, own in zip(("claims", "others", "claims in the first person"), measured, strict=True):
        print(f"{np.mean(list(map(sounds_idle, own))):.1%} of {len(own):,} {name} sound idle.")


if __name__ == "__main__":
    main()
