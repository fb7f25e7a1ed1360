"""Equal texts cover each other, though a difference of case can change their tokens and chunks."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from spacy_sts.compare.conflict import ConflictCheck
from spacy_sts.compare.passages import PassageMatch
from spacy_sts.explain.assembly import Aligner, all_chunks, passages_of
from spacy_sts.explain.outline import EQUIVALENT, Link, Outline
from spacy_sts.text.annotation import Range


def _letter_offsets(tokens: Sequence[str]) -> list[int]:
    """Where each token starts, by a count that case, white space and normal form do not change."""
    folded = (unicodedata.normalize("NFD", token.casefold()) for token in tokens)
    return [0, *accumulate(len("".join(token.split())) for token in folded)]


def outline_equal_texts(
    aligner: Aligner,
    matches: Sequence[PassageMatch],
    tokens: Sequence[Sequence[str]],
    check: ConflictCheck,
) -> Outline:
    """Links the shortest runs of chunks between places where neither text is inside a chunk."""
    placed = []
    for side, passages in enumerate(passages_of(matches)):
        offsets = _letter_offsets(tokens[side])
        chunks = all_chunks(passages, {passage: aligner.chunks(passage) for passage in passages})
        placed += [(offsets[start], offsets[end], side, (start, end)) for start, end in chunks]
    runs: list[dict[int, Range]] = []
    reach = 0
    # Case can even turn a mark into a word, so a run goes on until both texts are in it.
    last_start = min(max((p[0] for p in placed if p[2] == side), default=0) for side in (0, 1))
    for first_letter, last_letter, side, chunk in sorted(placed):
        if not runs or (reach <= first_letter <= last_start and len(runs[-1]) == 2):
            runs.append({})
        runs[-1][side] = runs[-1].get(side, chunk)[0], chunk[1]
        reach = max(reach, last_letter)
    links = [Link(run[0], run[1], EQUIVALENT) for run in runs if len(run) == 2]
    whole = Link((0, len(tokens[0])), (0, len(tokens[1])), EQUIVALENT)
    return Outline(links or [whole], [], [], 1.0, 1.0, check)
