"""Running a transformer over texts of any length, whichever library runs its layers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from more_itertools import chunked, map_reduce

from spacy_sts.encoders.protocol import Pieces
from spacy_sts.encoders.recipe import Recipe
from spacy_sts.errors import ModelError
from spacy_sts.support.arrays import Floats, Ints

BATCH_PIECES = 512

Network = Callable[[Ints, int], tuple[Floats, Floats]]
"""From rows of piece ids, and how many of each row's first belong to the prompt, to a vector for
each row and for each piece."""


class _Window(NamedTuple):
    prompt: tuple[int, ...]
    text: tuple[int, ...]


class TransformerEncoder:
    """Reads a text in windows, each after the prompt, and batches only those of equal length.

    Without padding, a text's vectors do not depend on its neighbours in the batch.
    """

    def __init__(
        self, tokenizer: str, network: Network, recipe: Recipe, batch_pieces: int = BATCH_PIECES
    ) -> None:
        from tokenizers import Tokenizer, normalizers

        try:
            self._tokenizer = Tokenizer.from_str(tokenizer)
        except Exception as error:  # The library raises nothing narrower.
            raise ModelError(f"The encoder's tokenizer.json cannot be read: {error}") from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        if recipe.lowercase:
            steps = [normalizers.Lowercase(), self._tokenizer.normalizer]
            self._tokenizer.normalizer = normalizers.Sequence([s for s in steps if s is not None])
        sample = self._tokenizer.encode("a")
        text_positions = [i for i, special in enumerate(sample.special_tokens_mask) if not special]
        self._opening: list[int] = sample.ids[: text_positions[0]]
        self._closing: list[int] = sample.ids[text_positions[-1] + 1 :]
        self._filler: list[int] = sample.ids[:1]
        prompt = self._tokenizer.encode(recipe.prompt, add_special_tokens=False).ids
        self._prompt_length = len(self._opening) + len(prompt) if recipe.prompt else 0
        self._room = recipe.window - len(self._opening) - len(self._closing)
        if self._room <= len(prompt):
            raise ModelError(
                f"The encoder's window of {recipe.window} pieces leaves no room for a text "
                f"beside its special pieces and its prompt, {recipe.prompt!r}."
            )
        self._network = network
        self._recipe = recipe
        self._batch_pieces = batch_pieces

    def encode_pieces(self, texts: list[str], /) -> list[Pieces]:
        split = list(map(self._split, texts))
        vectors = self._run({window for parts, _ in split for window in parts})
        return [
            Pieces(
                np.sum([vectors[part][0] * (len(part.text) or 1) for part in parts], axis=0),
                np.concatenate([vectors[part][1] for part in parts]),
                offsets,
            )
            for parts, offsets in split
        ]

    def _split(self, text: str) -> tuple[list[_Window], list[tuple[int, int]]]:
        # Tokenised as one string, since the prompt's last space may join the text's first piece.
        shift = len(self._recipe.prompt)
        whole = self._tokenizer.encode(self._recipe.prompt + text, add_special_tokens=False)
        ids, offsets = whole.ids, whole.offsets
        first = sum(end <= shift for _, end in offsets) if shift else 0
        parts = list(chunked(ids[first:], max(self._room - first, 1))) or [[]]
        windows = [_Window(tuple(ids[:first]), tuple(part)) for part in parts]
        return windows, [(start - shift, end - shift) for start, end in offsets[first:]]

    def _row(self, window: _Window) -> list[int]:
        """An empty text gives no piece at all with a tokenizer that adds no special ones."""
        return [*self._opening, *window.prompt, *window.text, *self._closing] or self._filler

    def _run(self, windows: set[_Window]) -> dict[_Window, tuple[Floats, Floats]]:
        results = {}
        for length, group in map_reduce(windows, lambda window: len(self._row(window))).items():
            for batch in chunked(group, max(self._batch_pieces // length, 1)):
                ids = np.array(list(map(self._row, batch)), np.int64)
                outputs = self._network(ids, min(self._prompt_length, length - 1))
                for window, vector, pieces in zip(batch, *outputs, strict=True):
                    own = pieces[len(self._opening) + len(window.prompt) :][: len(window.text)]
                    results[window] = vector[: self._recipe.dimensions], own
        return results
