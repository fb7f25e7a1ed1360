"""From rows and their leaders to the ids that were kept and removed, and why."""

from more_itertools import chunked
from spacy.vocab import Vocab

from spacy_sts.explain.results import to_conflicts
from spacy_sts.index.contents import Contents
from spacy_sts.index.entries import Id
from spacy_sts.index.grouping import Grouping
from spacy_sts.index.records import doc_of
from spacy_sts.index.results import Deduplication, Duplicate, KeptApart
from spacy_sts.index.veto import DuplicateTest, Rows
from spacy_sts.model.verdicts import TokenVerdict
from spacy_sts.support.progress import progress_bar

_PAIRS_A_BATCH = 256


def groups_of(contents: Contents, grouping: Grouping) -> list[list[Id]]:
    groups: dict[int, list[Id]] = {}
    for key, entry in contents.entries.items():
        if (row := contents.store.rows[entry.text]) in grouping.leader_of:
            groups.setdefault(grouping.leader_of[row], []).append(key)
    return [group for group in groups.values() if len(group) > 1]


def audit(
    vocab: Vocab, contents: Contents, grouping: Grouping, test: DuplicateTest, *, progress: bool
) -> Deduplication:
    store, groups = contents.store, groups_of(contents, grouping)

    def row_of(key: Id) -> int:
        return store.rows[contents.entries[key].text]

    first_of = {key: first for first, *others in groups for key in others}
    merged = {(row_of(key), row_of(first)) for key, first in first_of.items()}
    pairs = [*sorted(merged), *grouping.closest.items()]
    verdicts: dict[Rows, TokenVerdict] = {}
    with progress_bar("Explaining", "pairs", len(pairs), shown=progress) as advance:
        for batch in chunked(pairs, _PAIRS_A_BATCH):
            verdicts.update(zip(batch, test.verdicts(batch), strict=True))
            advance(len(batch))
    result = Deduplication([], [], [], groups)
    for key, entry in contents.entries.items():
        row = row_of(key)
        if key in first_of:
            label, _, score, _ = verdicts[row, row_of(first_of[key])]
            result.removed.append(Duplicate(key, entry.text, first_of[key], score, label))
            continue
        result.kept.append(key)
        if (other := grouping.closest.get(row)) is not None:
            label, _, score, check = verdict = verdicts[row, other]
            a, b = (doc_of(vocab, store.records[each]) for each in (row, other))
            close_to = contents.copies[store.texts[other]][0].id
            found = score, label, to_conflicts(a, b, check), test.objection(verdict) or "score"
            result.kept_apart.append(KeptApart(key, entry.text, close_to, *found))
    return result
