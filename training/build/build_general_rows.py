"""Choose the model-written rows on which fine-tuning holds the judge to its own answers."""

import json
from random import Random

from spacy_sts.api.fine_tuning import GENERAL_ROWS
from training.judge.written import written_rows
from training.options import parse_options

_GRADED, _CLOSE, _CLAIMS = 800, 700, 400


def main() -> None:
    data, rng = parse_options(__doc__).data, Random(0)
    graded = [
        (row["a"], row["b"])
        for name in ("graded", "graded_wide")
        for row in written_rows(data, name)
    ]
    close = [
        (row["text"], row[rng.choice(["paraphrase", "foil"])])
        for name in ("triples", "slight", "reworded")
        for row in written_rows(data, name)
    ]
    claims = [
        (row[rng.choice(["supported", "supported", "contradicted", "unsupported"])], row["source"])
        for row in written_rows(data, "claims")
    ]
    pairs = rng.sample(graded, _GRADED) + rng.sample(close, _CLOSE)
    rng.shuffle(pairs)
    rng.shuffle(claims)
    GENERAL_ROWS.write_text(json.dumps({"same": pairs, "verify": claims[:_CLAIMS]}) + "\n")


if __name__ == "__main__":
    main()
