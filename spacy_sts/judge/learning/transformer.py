"""DeBERTa-v3 with the judge's heads, written plainly, which trains faster than the general one."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_sts.judge.pieces import MARKS_A_PAIR, MARKS_A_TEXT, SIGHTINGS, WINDOW

FROZEN_LAYERS = 3
"""They are left as they are, which saves a sixth of the time. The marks enter after them."""
HEAD_WIDTH = 64
EPSILON = 1e-7
LONGEST = WINDOW + 3
NO_DOUBT = -20.0
_EXACT_DISTANCE, _FURTHEST = 128, 511


def position_rows(distances: Tensor) -> Tensor:
    """Each distance's row of the position table, whose steps widen with the distance."""
    size, exact = distances.abs().float(), _EXACT_DISTANCE
    steps = (size.clamp(min=exact) / exact).log() / torch.tensor(_FURTHEST / exact).log()
    wide = (steps * (exact - 1)).ceil() + exact
    return (torch.where(size <= exact, size, wide) * distances.sign()).long() + 2 * exact


def _by_piece(by_distance: Tensor) -> Tensor:
    """Shift each row, so that a column stands for a piece and no longer for a distance."""
    *others, length, width = by_distance.shape
    flat = by_distance.flatten(-2)[..., length - 1 : -1]
    return flat.reshape(*others, length, width - 1)[..., :length]


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.first_norm, self.second_norm = (nn.LayerNorm(width, EPSILON) for _ in range(2))

    def position_vectors(self, positions: Tensor) -> tuple[Tensor, Tensor]:
        """Queries and keys, as head by row by dimension."""
        rows = 2 * positions.shape[1]
        both = functional.linear(positions, self.project.weight[:rows], self.project.bias[:rows])
        queries, keys = both.view(len(positions), 2, -1, HEAD_WIDTH).permute(1, 2, 0, 3)
        return queries, keys

    def forward(self, states: Tensor, positions: Tensor, padding: Tensor) -> Tensor:
        pairs, length, width = states.shape
        projected = self.project(states).view(pairs, length, 3, -1, HEAD_WIDTH)
        queries, keys, values = projected.permute(2, 3, 0, 1, 4).contiguous()
        position_queries, position_keys = self.position_vectors(positions)
        shape = -1, pairs, length, 2 * length
        forth = (queries.flatten(1, 2) @ position_keys[:, :-1].flip(1).mT).view(shape)
        back = (keys.flatten(1, 2) @ position_queries[:, 1:].mT).view(shape)
        scores = queries @ keys.mT + _by_piece(forth) + _by_piece(back).mT
        weights = (scores * (3 * HEAD_WIDTH) ** -0.5 + padding).softmax(-1)
        read = (weights @ values).permute(1, 2, 0, 3).reshape(pairs, length, width)
        states = self.first_norm(states + self.merge(read))
        output: Tensor = self.second_norm(states + self.narrow(functional.gelu(self.widen(states))))
        return output


class Network(nn.Module):
    """Gives the logits that ``judge.pieces`` names. Word vectors are an input.

    The classes, from A to B and back, are contradiction, entailment and neutral.
    """

    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.input_norm = nn.LayerNorm(width, EPSILON).requires_grad_(False)
        self.positions = nn.Parameter(torch.zeros(4 * _EXACT_DISTANCE, width), requires_grad=False)
        self.marks = nn.Parameter(torch.zeros(MARKS_A_PAIR, width))
        self.sightings = nn.Parameter(torch.zeros(SIGHTINGS, width))
        self.layers = nn.ModuleList(Layer(width) for _ in range(layers))
        self.layers[:FROZEN_LAYERS].requires_grad_(False)
        self.pooler, self.classifier = nn.Linear(width, width), nn.Linear(width, 3)
        self.hidden, self.output = nn.Linear(5 * width, width), nn.Linear(width, 6)
        self.doubt_hidden, self.doubt = nn.Linear(width, width), nn.Linear(width, 1)
        # A line through the classes, and the largest and the mean doubt about a claim's pieces.
        self.support = nn.Linear(5, 1)
        with torch.no_grad():
            self.support.weight[0] = torch.tensor([-0.15, 0.3, -0.15, -0.5, -0.2])

    @property
    def mark_table(self) -> Tensor:
        return (self.sightings[:, None] + self.marks).flatten(0, 1)

    def forward(self, vectors: Tensor, marks: Tensor, mask: Tensor) -> Tensor:
        length = vectors.shape[1]
        positions = self.positions[position_rows(torch.arange(-length, length + 1))]
        padding = torch.where(mask, 0.0, -1e9)[:, None, :]
        states = self.input_norm(vectors)
        for number, layer in enumerate(self.layers):
            if number == FROZEN_LAYERS:
                states = states + self.mark_table[marks]
            states = layer(states, positions, padding)
        second = marks >= MARKS_A_TEXT
        shares = functional.normalize(torch.stack([mask & ~second, second], 1).float(), 1, 2)
        first, (a, b) = states[:, 0], (shares @ states).unbind(1)
        summary = torch.cat([first, a, b, (a - b).abs(), a * b], 1)
        own = self.output(functional.gelu(self.hidden(summary)))
        forth = self.classifier(functional.gelu(self.pooler(first)))
        doubts = self.doubt(functional.gelu(self.doubt_hidden(states)))[..., 0]
        claimed = marks >= MARKS_A_PAIR
        largest = torch.where(claimed, doubts, NO_DOUBT).amax(1, keepdim=True)
        mean = (functional.normalize(claimed.float(), 1) * doubts).sum(1, keepdim=True)
        support = self.support(torch.cat([forth, largest, mean], 1))
        return torch.cat([own[:, :2], forth, own[:, 2:], support, doubts], 1)
