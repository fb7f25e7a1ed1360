"""The figures of a score or a decision, as ``train`` and ``evaluate`` print them."""

from collections.abc import Mapping
from textwrap import shorten
from typing import Any

from spacy_sts.model.metrics import FIGURES, Evaluation

_COLUMNS = "Threshold  Precision  Recall     F1  Accuracy  Wrong yes  Wrong no"


def print_scores(
    results: Mapping[str, Evaluation], mean: Mapping[str, float] | None = None
) -> None:
    width = max(map(len, [*results, "mean"]))
    print(f"{'':{width}}  {'pairs':>7}  Pearson  {'95% interval':14}  Spearman    MAE")
    for name, result in results.items():
        interval = "{:.3f} to {:.3f}".format(*result.intervals["pearson"])
        print(
            f"{name:{width}}  {result.pairs:7}  {result.pearson:7.4f}  {interval:14}  "
            f"{result.spearman:8.4f}  {result.mae:5.3f}"
        )
    if mean:
        pearson, spearman, mae = (mean[name] for name in FIGURES)
        print(f"{'mean':{width}}  {'':7}  {pearson:7.4f}  {'':14}  {spearman:8.4f}  {mae:5.3f}")
    if yes_or_no := {name: result for name, result in results.items() if result.auc is not None}:
        print(f"\n{'':{width}}     AUC  Average precision  Best threshold  Precision  Recall")
        for name, result in yes_or_no.items():
            print(
                f"{name:{width}}  {result.auc:6.4f}  {result.average_precision:17.4f}  "
                f"{result.threshold:14.2f}  {result.precision:9.4f}  {result.recall:6.4f}"
            )


def _cells(each: Any) -> str:
    return (
        f"{each.threshold:9.3f}  {each.precision:9.3f}  {each.recall:6.3f}  {each.f1:5.3f}  "
        f"{each.accuracy:8.3f}  {each.wrong_yes:9}  {each.wrong_no:8}"
    )


def print_decisions(results: Mapping[str, Any]) -> None:
    width = max(map(len, results))
    print(f"{'':{width}}  {'pairs':>7}  {_COLUMNS}")
    for name, result in results.items():
        print(f"{name:{width}}  {result.pairs:7}  {_cells(result)}")


def print_precision(result: Any, precision: float | None) -> None:
    if found := result.for_precision:
        print(
            f"\nThe threshold {found.threshold} reaches a precision of {found.precision:.3f}, at a "
            f"recall of {found.recall:.3f}."
        )
    elif precision:
        print(f"\nNo threshold reaches a precision of {precision:g} with 10 yeses or more.")


def _shown(text: str) -> str:
    return shorten("".join(each if each.isprintable() else " " for each in text), 200)


def print_evaluation(name: str, result: Any, base: str, precision: float | None) -> None:
    print_decisions({**({f"{name}, by {base}": result.base} if result.base else {}), name: result})
    print(f"\n{_COLUMNS}", *map(_cells, result.by_threshold), sep="\n")
    print_precision(result, precision)
    for each in result.worst:
        label = "yes" if each.label else "no"
        print(
            f"\nPair {each.position + 1} is labelled {label}, with a chance of {each.chance:.3f}:"
        )
        print(f"  {_shown(each.a)}\n  {_shown(each.b)}")
    print()
