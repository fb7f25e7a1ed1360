"""A network as an 8-bit ONNX graph for pairs of one length, with ONNX Runtime's own operators."""

from collections.abc import Iterable, Mapping
from typing import Any

import torch
from numpy.typing import NDArray
from onnx import load_from_string, numpy_helper, parser
from torch import Tensor, nn

from spacy_sts.judge.learning.quantising import linear_inputs, quantised
from spacy_sts.judge.learning.transformer import (
    EPSILON,
    FROZEN_LAYERS,
    HEAD_WIDTH,
    LONGEST,
    NO_DOUBT,
    Layer,
    Network,
    position_rows,
)
from spacy_sts.judge.pieces import MARKS_A_PAIR, MARKS_A_TEXT

_SCALE = (3 * HEAD_WIDTH) ** -0.5
_IN_THE_GRAPH = {"project": "projected", "merge": "merged", "widen": "wide", "pooler": "pooled"}

_OPENING = f"""
<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>
judge (float[pairs, pieces, width] vectors, int64[pairs, pieces] marks)
=> (float[pairs, outputs] logits) {{
    unscaled = Constant<value_float = 1.0>()
    zero = Constant<value_ints = [0]>()
    one = Constant<value_ints = [1]>()
    two = Constant<value_ints = [2]>()
    three = Constant<value_ints = [3]>()
    six = Constant<value_ints = [6]>()
    rest = Constant<value_ints = [-1]>()
    middle = Constant<value_ints = [{LONGEST}]>()
    second_mark = Constant<value_ints = [{MARKS_A_TEXT}]>()
    claim_mark = Constant<value_ints = [{MARKS_A_PAIR}]>()
    no_doubt = Constant<value_float = {NO_DOUBT}>()
    in_heads = Constant<value_ints = [0, 0, -1, {HEAD_WIDTH}]>()
    in_runs = Constant<value_ints = [0, -1, {HEAD_WIDTH}]>()
    flat = Constant<value_ints = [0, 0, -1]>()
    kept = Constant<value_ints = [0, 0]>()
    count = Shape<end = 1>(marks)
    by_pair = Concat<axis = 0>(zero, count, rest)
    length = Shape<start = 1>(marks)
    last = Sub(length, one)
    nearest = Sub(middle, last)
    beyond = Add(middle, length)
    furthest = Add(beyond, one)
    square = Concat<axis = 0>(kept, length, rest)
    reach = Slice(rows, nearest, furthest)
    reach_back = Slice(rows_back, nearest, furthest)
    in_0 = LayerNormalization<epsilon = {EPSILON}>(vectors, input_norm_weight, input_norm_bias)
"""

_LINEAR = """
    @_even = Mul({source}, @_gains)
    @_bytes = QuantizeLinear(@_even, unscaled, @_zero)
    @ = com.microsoft.MatMulIntegerToFloat(@_bytes, @_weight, unscaled, @_steps, @_zero, "", @_bias)
"""

# A product by distance, then the shift of ``network._by_piece``.
_POSITIONS = """
    @_wide = Cast<to = 1>(@_table)
    @_all = Mul(@_wide, @_steps)
    @_near = Gather<axis = 1>(@_all, {reach})
    @_runs = Reshape({source}, in_runs)
    @_product = com.microsoft.FusedMatMul<transB = 1>(@_runs, @_near)
    @_flat = Reshape(@_product, by_pair)
    @_shifted = Slice(@_flat, last, rest, two)
    @_rows = Reshape(@_shifted, square)
    @ = Slice(@_rows, zero, length, three)
"""

# The heads come first, so one product by distance serves all pairs. MultiHeadAttention would
# transpose everything again.
# Sum, unlike Add, is not fused with the layer norm, whose fused kernel takes over twice as long.
_LAYER = """
    {project}
    @_split = Reshape(@_projected, in_heads)
    @_heads = Transpose<perm = [2, 0, 1, 3]>(@_split)
    @_queries, @_keys, @_values = Split<axis = 0>(@_heads)
    {forth}
    {back}
    @_turned = Transpose<perm = [0, 1, 3, 2]>(@_back)
    @_bias = Add(@_forth, @_turned)
    @_match = com.microsoft.FusedMatMul<transB = 1, alpha = {scale}>(@_queries, @_keys)
    @_scores = Add(@_match, @_bias)
    @_shares = Softmax(@_scores)
    @_mixed = MatMul(@_shares, @_values)
    @_by_piece = Transpose<perm = [1, 2, 0, 3]>(@_mixed)
    @_read = Reshape(@_by_piece, flat)
    {merge}
    @_first_sum = Sum(@_merged, {source})
    @_middle = LayerNormalization<epsilon = {epsilon}>(@_first_sum, {first_norm})
    {widen}
    @_active = com.microsoft.Gelu(@_wide)
    {narrow}
    @_second_sum = Sum(@_narrow, @_middle)
    {target} = LayerNormalization<epsilon = {epsilon}>(@_second_sum, {second_norm})
"""

_MARKS = """
    mark_vectors = Gather(mark_table, marks)
    marked = Add({source}, mark_vectors)
"""

_HEADS = """
    opening = Slice({source}, zero, one, one)
    first = Flatten(opening)
    mark_row = Unsqueeze(marks, one)
    in_a = Less(mark_row, second_mark)
    in_b = Not(in_a)
    sides = Concat<axis = 1>(in_a, in_b)
    counts = Cast<to = 1>(sides)
    shares = LpNormalization<axis = 2, p = 1>(counts)
    means = MatMul(shares, {source})
    both = Flatten(means)
    a, b = Split<axis = 1>(both)
    difference = Sub(a, b)
    distance = Abs(difference)
    product = Mul(a, b)
    summary = Concat<axis = 1>(first, a, b, distance, product)
    {hidden}
    hidden_active = com.microsoft.Gelu(hidden)
    own = Gemm<transB = 1>(hidden_active, {output})
    {pooler}
    pooled_active = com.microsoft.Gelu(pooled)
    forth = Gemm<transB = 1>(pooled_active, {classifier})
    grades = Slice(own, zero, two, one)
    others = Slice(own, two, six, one)
    {doubt_hidden}
    doubt_active = com.microsoft.Gelu(doubt_hidden)
    doubt_sums = MatMul(doubt_active, doubt_weight)
    doubts = Add(doubt_sums, doubt_bias)
    claimed = GreaterOrEqual(marks, claim_mark)
    claimed_doubts = Where(claimed, doubts, no_doubt)
    largest = ReduceMax<axes = [1]>(claimed_doubts)
    claimed_counts = Cast<to = 1>(claimed)
    claimed_shares = LpNormalization<axis = 1, p = 1>(claimed_counts)
    weighted = Mul(claimed_shares, doubts)
    mean = ReduceSum(weighted, one)
    signs = Concat<axis = 1>(forth, largest, mean)
    support = Gemm<transB = 1>(signs, {support})
    logits = Concat<axis = 1>(grades, forth, others, support, doubts)
}}
"""


class _Weights(dict[str, Tensor]):
    """Each method stores a module's tensors, and gives the text of the nodes that read them."""

    def __init__(self, inputs: Mapping[nn.Module, Tensor]) -> None:
        self._inputs = inputs

    def floats(self, name: str, module: nn.LayerNorm | nn.Linear) -> str:
        self[f"{name}_weight"], self[f"{name}_bias"] = module.weight, module.bias
        return f"{name}_weight, {name}_bias"

    def linear(self, name: str, module: nn.Linear, source: str) -> str:
        parts = quantised(module, self._inputs[module])._asdict() | {"bias": module.bias}
        self |= {f"{name}_{part}": values for part, values in parts.items()}
        return _LINEAR.format(source=source).replace("@", name)

    def positions(self, name: str, table: Tensor, source: str, reach: str) -> str:
        steps = self[f"{name}_steps"] = _SCALE * table.abs().amax(2, keepdim=True) / 127
        self[f"{name}_table"] = (_SCALE * table / steps).round().to(torch.int8)
        return _POSITIONS.format(source=source, reach=reach).replace("@", name)


@torch.no_grad()
def to_onnx(network: Network, sample: Iterable[tuple[Tensor, Tensor, Tensor]]) -> bytes:
    """``sample`` holds batches of inputs, which set the ranges of the whole numbers."""
    rows = position_rows(torch.arange(-LONGEST, LONGEST + 1))
    first, used = int(rows[0]), network.positions[rows[0] : rows[-1] + 1]
    weights = _Weights(linear_inputs(network, sample))
    weights.update(rows=rows - first, rows_back=rows.flip(0) - first, mark_table=network.mark_table)
    weights.update(doubt_weight=network.doubt.weight[0], doubt_bias=network.doubt.bias)
    weights.floats("input_norm", network.input_norm)
    weights["positions"] = network.positions.half()  # No node reads it, but ``from_onnx`` does.
    text, source = _OPENING, "in_0"
    for number, layer in enumerate(network.layers):
        assert isinstance(layer, Layer)
        if number == FROZEN_LAYERS:
            text, source = text + _MARKS.format(source=source), "marked"
        name, target = f"layer_{number}", f"in_{number + 1}"
        queries, keys = layer.position_vectors(used)
        text += _LAYER.format(
            source=source,
            target=target,
            scale=_SCALE,
            epsilon=EPSILON,
            forth=weights.positions(f"{name}_forth", keys, f"{name}_queries", "reach_back"),
            back=weights.positions(f"{name}_back", queries, f"{name}_keys", "reach"),
            project=weights.linear(f"{name}_projected", layer.project, source),
            merge=weights.linear(f"{name}_merged", layer.merge, f"{name}_read"),
            widen=weights.linear(f"{name}_wide", layer.widen, f"{name}_middle"),
            narrow=weights.linear(f"{name}_narrow", layer.narrow, f"{name}_active"),
            first_norm=weights.floats(f"{name}_first_norm", layer.first_norm),
            second_norm=weights.floats(f"{name}_second_norm", layer.second_norm),
        ).replace("@", name)
        source = target
    text += _HEADS.format(
        source=source,
        hidden=weights.linear("hidden", network.hidden, "summary"),
        pooler=weights.linear("pooled", network.pooler, "first"),
        doubt_hidden=weights.linear("doubt_hidden", network.doubt_hidden, source),
        support=weights.floats("support", network.support),
        output=weights.floats("output", network.output),
        classifier=weights.floats("classifier", network.classifier),
    )
    model = parser.parse_model(text)
    for name, values in weights.items():
        array: NDArray[Any] = values.detach().contiguous().numpy()
        model.graph.initializer.append(numpy_helper.from_array(array, name))
    content: bytes = model.SerializeToString()
    return content


@torch.no_grad()
def from_onnx(content: bytes) -> Network | None:
    """The network again, as far as its rounding allows. An earlier release's graph gives none."""
    listed = load_from_string(content).graph.initializer
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)).float() for each in listed}
    if "positions" not in stored:
        return None
    width = stored["positions"].shape[1]
    network = Network(width, sum(name.endswith("_projected_weight") for name in stored))
    table = stored["mark_table"].view(-1, MARKS_A_PAIR, width)
    stored |= {"marks": table[0], "sightings": table[:, 0] - table[0, 0]}
    for name, values in network.named_parameters():
        parts = name.replace("layers.", "layer_").split(".")
        key = "_".join(_IN_THE_GRAPH.get(part, part) for part in parts)
        found, module = stored[key], key.removesuffix("weight")
        if f"{module}gains" in stored:
            found = (found * stored[f"{module}steps"]).T * stored[f"{module}gains"]
        values.copy_(found)
    return network
