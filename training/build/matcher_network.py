"""The learned alignment layer: each word is compared with what it aligns to, then pooled."""

import torch
from torch import Tensor, nn

PROJECTED, HIDDEN = 64, 96


class Matcher(nn.Module):
    """Gives the same score either way round, and ignores padding."""

    def __init__(self, width: int, word_inputs: int, cosines: int, conflicts: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, PROJECTED, bias=False)
        nn.init.normal_(self.project.weight, std=0.5)
        self.sharpness = nn.Parameter(torch.tensor([12.0, 1.0]))
        self.compare = nn.Linear(3 * PROJECTED, HIDDEN, bias=False)
        self.describe = nn.Linear(word_inputs, HIDDEN)
        self.refine = nn.Linear(HIDDEN, HIDDEN + 1)
        self.sentence = nn.Linear(width, PROJECTED, bias=False)
        nn.init.normal_(self.sentence.weight, std=0.5)
        self.judge = nn.Linear(4 * HIDDEN + 2 * PROJECTED, HIDDEN)
        self.judge_summary = nn.Linear(cosines + conflicts, HIDDEN)
        self.output = nn.Linear(HIDDEN, 1)
        self.direct = nn.Linear(cosines, 1)
        nn.init.constant_(self.direct.weight, 4 / cosines)
        nn.init.constant_(self.direct.bias, -2)
        self.dropout = nn.Dropout(0.15)

    def _pool(
        self, ours: Tensor, theirs: Tensor, logits: Tensor, words: Tensor, mask: Tensor
    ) -> Tensor:
        aligned = logits.softmax(2) @ theirs
        differences = torch.cat([ours, ours * aligned, (ours - aligned).abs()], 2)
        compared = (self.compare(self.dropout(differences)) + 3 * self.describe(words)).relu()
        refined = self.refine(compared)
        values, weights = refined[..., 1:].relu() * mask[..., None], refined[..., :1].sigmoid()
        weights = weights * mask[..., None]
        mean = (values * weights).sum(1) / (weights.sum(1) + 1e-3)
        return torch.cat([mean, values.amax(1)], 1)

    def forward(
        self,
        similarity: Tensor,
        cosines: Tensor,
        conflicts: Tensor,
        vectors_a: Tensor,
        scales_a: Tensor,
        words_a: Tensor,
        mask_a: Tensor,
        sentence_a: Tensor,
        vectors_b: Tensor,
        scales_b: Tensor,
        words_b: Tensor,
        mask_b: Tensor,
        sentence_b: Tensor,
    ) -> Tensor:
        a = self.project(vectors_a) * scales_a[..., None]
        b = self.project(vectors_b) * scales_b[..., None]
        logits = self.sharpness[0] * similarity + self.sharpness[1] * (a @ b.transpose(1, 2)) / 8
        from_a = self._pool(a, b, logits + (mask_b[:, None] - 1) * 1e4, words_a, mask_a)
        logits = logits.transpose(1, 2)
        from_b = self._pool(b, a, logits + (mask_a[:, None] - 1) * 1e4, words_b, mask_b)
        u, v = self.sentence(sentence_a), self.sentence(sentence_b)
        pair = torch.cat([from_a + from_b, (from_a - from_b).abs(), u * v, (u - v).abs()], 1)
        summary = self.judge_summary(torch.cat([cosines, conflicts], 1))
        hidden = (self.judge(self.dropout(pair)) + summary).relu()
        score: Tensor = 5.6 * (self.output(hidden) + self.direct(cosines)).sigmoid() - 0.3
        return score[:, 0]
