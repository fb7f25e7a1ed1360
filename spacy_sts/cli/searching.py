"""``search`` and ``dedup``."""

from argparse import ArgumentParser, Namespace

from spacy_sts.api.table_scoring import DECIMALS, describe_conflicts
from spacy_sts.cli import options as shared
from spacy_sts.cli import output
from spacy_sts.conflicts.conflict import KINDS
from spacy_sts.index import Index, Match
from spacy_sts.index.folder import INDEX_FORMAT, Id
from spacy_sts.index.index import DEFAULT_DUPLICATE_SCORE, DEFAULT_TOP_K
from spacy_sts.index.inputs import check_min_score, check_top_k
from spacy_sts.index.veto import check_veto
from spacy_sts.support.results import plain
from spacy_sts.tables import open_texts
from spacy_sts.text.checks import check_text

_TEXTS = "a table, or a text a line; - for standard input"


def _declare_common(parser: ArgumentParser, min_score: float) -> None:
    parser.add_argument(
        "--min-score",
        type=float,
        default=min_score,
        metavar="SCORE",
        help="from 0 to 5 (default: %(default)g)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of CSV")
    shared.add_table(parser, "TEXT[,ID]")
    shared.add_model(parser)
    shared.add_workers(parser)


def _read(options: Namespace) -> dict[Id, str]:
    if options.columns and options.columns.count(",") > 1:
        options.misuse("--columns takes the texts' column and perhaps the ids': TEXT[,ID]")
    with open_texts(options.input, **shared.table_options(options)) as table:
        texts = {key: text for key, text, row in table if not row.error}
    output.say_table_notes(table)
    if empty := [key for key, text in texts.items() if not text.strip()]:
        found = output.counted(len(empty), "empty text")
        output.say(f"warning: {found} will match nothing; the first has the id {empty[0]!r}.")
    return texts


def _build(options: Namespace, texts: dict[Id, str]) -> Index:
    nlp = shared.load_pipeline(options)
    with shared.open_cluster(options.scheduler) as executor:
        return Index(
            nlp,
            texts.values(),
            ids=texts.keys(),
            n_process=options.jobs,
            executor=executor,
            progress=output.shows_progress(),
        )


def declare_search(parser: ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--input", metavar="FILE", help=_TEXTS)
    source.add_argument("--index", metavar="DIR", help="a saved index")
    parser.add_argument("--save-index", metavar="DIR", help="save the index for later searches")
    parser.add_argument(
        "--top-k", type=int, default=DEFAULT_TOP_K, metavar="N", help="(default: %(default)s)"
    )
    _declare_common(parser, min_score=0)
    parser.set_defaults(run=_search)


def _search(options: Namespace) -> None:
    top_k, min_score = check_top_k(options.top_k), check_min_score(options.min_score)
    check_text(options.query)
    if options.save_index is not None:
        output.check_destination(INDEX_FORMAT, options.save_index)
    if options.index is None:
        index = _build(options, _read(options))
    else:
        index = Index.from_disk(shared.load_pipeline(options), options.index)
    if options.save_index is not None:
        index.to_disk(options.save_index)
    matches = index.search(options.query, top_k=top_k, min_score=min_score)
    if options.json:
        output.print_json({"matches": plain(matches)})
    else:
        header = "id", "text", "sts_score", "sts_conflicts", "sts_unchecked"
        output.print_csv(header, map(_cells, matches))
    if not matches:
        output.say(f"no match of {min_score:g} or more among {output.counted(len(index), 'text')}.")


def _cells(match: Match) -> tuple[object, ...]:
    conflicts, unchecked = describe_conflicts(match.conflicts), "; ".join(match.unchecked)
    return match.id, match.text, round(match.score, DECIMALS), conflicts, unchecked


def declare_dedup(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="FILE", help=_TEXTS)
    parser.add_argument(
        "--veto",
        default=",".join(KINDS),
        metavar="KINDS",
        help="the conflicts that keep texts apart, or none (default: %(default)s)",
    )
    _declare_common(parser, min_score=DEFAULT_DUPLICATE_SCORE)
    parser.set_defaults(run=_dedup)


def _dedup(options: Namespace) -> None:
    kinds = [] if options.veto == "none" else options.veto.replace(",", " ").split()
    veto, min_score = check_veto(kinds), check_min_score(options.min_score)
    texts = _read(options)
    index = _build(options, texts)
    groups = index.duplicates(min_score=min_score, veto=veto, progress=output.shows_progress())
    if options.json:
        output.print_json({"groups": groups})
    else:
        rows = ((n, key, texts[key]) for n, group in enumerate(groups, 1) for key in group)
        output.print_csv(("group", "id", "text"), rows)
    repeats = sum(map(len, groups)) - len(groups)
    output.say(
        f"found {output.counted(repeats, 'duplicate')} in {output.counted(len(groups), 'group')}, "
        f"among {output.counted(len(texts), 'text')}."
    )
