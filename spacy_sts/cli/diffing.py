"""``diff``."""

import sys
from argparse import ArgumentParser, Namespace

from spacy_sts.cli import options as shared
from spacy_sts.cli import output
from spacy_sts.cli.verifying import BELOW_THE_BAR, read_text
from spacy_sts.pipeline.extensions import sts_diff
from spacy_sts.tables import DEFAULT_ENCODING
from spacy_sts.tables.source import STANDARD_STREAM
from spacy_sts.text.processing import to_docs


def declare_diff(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a text or Markdown file; - for standard input")
    parser.add_argument("new", metavar="NEW", help="its new version")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--html", metavar="FILE", help="also write a page")
    parser.add_argument(
        "--fail-on-change",
        action="store_true",
        help=f"exit with {BELOW_THE_BAR} if anything was added, removed or changed in meaning",
    )
    parser.add_argument("--encoding", default=DEFAULT_ENCODING, help="(default: UTF-8)")
    shared.add_model(parser)
    parser.set_defaults(run=_diff)


def _diff(options: Namespace) -> None:
    if options.old == options.new == STANDARD_STREAM:
        options.misuse("only one file can be standard input")
    texts = [read_text(path, options.encoding) for path in (options.old, options.new)]
    for path in options.old, options.new:
        output.refuse_to_replace(options.html, path)
    with output.page_writer(options.html) as write_page:
        nlp = shared.load_pipeline(options)
        diff = sts_diff(*to_docs(nlp, texts))
        if write_page:
            write_page(diff.to_html())
    if options.json:
        output.print_json(diff.to_dict())
    else:
        print(diff)
    if options.fail_on_change and diff.meaning_changed:
        sys.stdout.flush()
        raise SystemExit(BELOW_THE_BAR)
