"""A network as an 8-bit ONNX graph for one pair, in ONNX Runtime's fused operators."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from onnx import numpy_helper, parser
from torch import Tensor, nn

from spacy_sts.judge.pieces import MARKS_A_TEXT
from training.judge.network import (
    EPSILON,
    FROZEN_LAYERS,
    HEAD_WIDTH,
    LONGEST,
    Layer,
    Network,
    position_rows,
)

# Without VNNI, a processor adds two 8-bit products in 16 bits, which weights of 7 bits never fill.
_LARGEST_WEIGHT = 63
_SCALE = (3 * HEAD_WIDTH) ** -0.5

_OPENING = f"""
<ir_version: 8, opset_import: ["" : 17, "com.microsoft" : 1]>
judge (float[1, pieces, width] vectors, int64[pieces] marks) => (float[1, 8] logits) {{
    zero = Constant<value_ints = [0]>()
    one = Constant<value_ints = [1]>()
    two = Constant<value_ints = [2]>()
    three = Constant<value_ints = [3]>()
    five = Constant<value_ints = [5]>()
    rest = Constant<value_ints = [-1]>()
    middle = Constant<value_ints = [{LONGEST}]>()
    second_mark = Constant<value_ints = [{MARKS_A_TEXT}]>()
    in_heads = Constant<value_ints = [0, 0, -1, {HEAD_WIDTH}]>()
    flat = Constant<value_ints = [0, 0, -1]>()
    kept = Constant<value_ints = [0, 0]>()
    length = Shape(marks)
    last = Sub(length, one)
    nearest = Sub(middle, last)
    beyond = Add(middle, length)
    furthest = Add(beyond, one)
    square = Concat<axis = 0>(kept, length, rest)
    reach = Slice(rows, nearest, furthest)
    reach_back = Slice(rows_back, nearest, furthest)
    in_0 = LayerNormalization<epsilon = {EPSILON}>(vectors, input_norm_weight, input_norm_bias)
"""

# A product by distance, then the shift of ``network._by_piece``.
_POSITIONS = """
    @_wide = Cast<to = 1>(@_table)
    @_all = Mul(@_wide, @_steps)
    @_near = Gather<axis = 1>(@_all, {reach})
    @_split = Reshape({source}, in_heads)
    @_heads = Transpose<perm = [0, 2, 1, 3]>(@_split)
    @_product = com.microsoft.FusedMatMul<transB = 1>(@_heads, @_near)
    @_flat = Reshape(@_product, flat)
    @_shifted = Slice(@_flat, last, rest, two)
    @_rows = Reshape(@_shifted, square)
    @ = Slice(@_rows, zero, length, three)
"""

# Sum, unlike Add, is not fused with the layer norm, whose fused kernel takes over twice as long.
_LAYER = """
    @_projected = com.microsoft.DynamicQuantizeMatMul({source}, {project})
    @_queries, @_keys, @_values = Split<axis = 2>(@_projected)
    {forth}
    {back}
    @_turned = Transpose<perm = [0, 1, 3, 2]>(@_back)
    @_bias = Add(@_forth, @_turned)
    @_read = com.microsoft.MultiHeadAttention<num_heads = {heads}, scale = {scale}>(
        @_queries, @_keys, @_values, "", "", @_bias)
    @_merged = com.microsoft.DynamicQuantizeMatMul(@_read, {merge})
    @_first_sum = Sum(@_merged, {source})
    @_middle = LayerNormalization<epsilon = {epsilon}>(@_first_sum, {first_norm})
    @_wide = com.microsoft.DynamicQuantizeMatMul(@_middle, {widen})
    @_active = com.microsoft.Gelu(@_wide)
    @_even = Mul(@_active, @_evening)
    @_narrow = com.microsoft.DynamicQuantizeMatMul(@_even, {narrow})
    @_second_sum = Sum(@_narrow, @_middle)
    {target} = LayerNormalization<epsilon = {epsilon}>(@_second_sum, {second_norm})
"""

_MARKS = """
    mark_vectors = Gather(mark_table, marks)
    marked = Add({source}, mark_vectors)
"""

_HEADS = """
    states = Squeeze({source}, zero)
    first = Slice(states, zero, one)
    in_a = Less(marks, second_mark)
    in_b = Not(in_a)
    only_a = Compress<axis = 0>(states, in_a)
    only_b = Compress<axis = 0>(states, in_b)
    a = ReduceMean<axes = [0]>(only_a)
    b = ReduceMean<axes = [0]>(only_b)
    difference = Sub(a, b)
    distance = Abs(difference)
    product = Mul(a, b)
    summary = Concat<axis = 1>(first, a, b, distance, product)
    hidden = com.microsoft.DynamicQuantizeMatMul(summary, {hidden})
    hidden_active = com.microsoft.Gelu(hidden)
    own = Gemm<transB = 1>(hidden_active, {output})
    pooled = com.microsoft.DynamicQuantizeMatMul(first, {pooler})
    pooled_active = com.microsoft.Gelu(pooled)
    forth = Gemm<transB = 1>(pooled_active, {classifier})
    grades = Slice(own, zero, two, one)
    back = Slice(own, two, five, one)
    logits = Concat<axis = 1>(grades, forth, back)
}}
"""


def _whole_numbers(values: Tensor, axis: int, largest: int) -> tuple[Tensor, Tensor]:
    steps = values.abs().amax(axis, keepdim=True).clamp(min=1e-8) / largest
    return (values / steps).round().to(torch.int8), steps


class _Weights(dict[str, Tensor]):
    """Each method stores a module's tensors, and gives their names as a node's inputs."""

    def floats(self, name: str, module: nn.LayerNorm | nn.Linear) -> str:
        self[f"{name}_weight"], self[f"{name}_bias"] = module.weight, module.bias
        return f"{name}_weight, {name}_bias"

    def quantised(self, name: str, module: nn.Linear, evening: Tensor | float = 1.0) -> str:
        weight, steps = _whole_numbers((module.weight / evening).T, 0, _LARGEST_WEIGHT)
        self |= {f"{name}_weight": weight, f"{name}_steps": steps[0], f"{name}_bias": module.bias}
        return f'{name}_weight, {name}_steps, "", {name}_bias'

    def positions(self, name: str, table: Tensor, source: str, reach: str) -> str:
        self[f"{name}_table"], self[f"{name}_steps"] = _whole_numbers(table * _SCALE, 2, 127)
        return _POSITIONS.format(source=source, reach=reach).replace("@", name)


@torch.no_grad()
def largest_activations(network: Network, batches: Sequence[tuple[Tensor, ...]]) -> list[Tensor]:
    """Of each wide unit of each layer, on some pairs."""
    seen: dict[nn.Module, list[Tensor]] = {}

    def record(module: nn.Module, inputs: tuple[Tensor]) -> None:
        seen.setdefault(module, []).append(inputs[0].abs().amax((0, 1)))

    layers = [layer for layer in network.layers if isinstance(layer, Layer)]
    hooks = [layer.narrow.register_forward_pre_hook(record) for layer in layers]
    for batch in batches:
        network(*batch)
    for hook in hooks:
        hook.remove()
    return [torch.stack(found).amax(0) for found in seen.values()]


@torch.no_grad()
def to_onnx(network: Network, activations: list[Tensor]) -> bytes:
    rows = position_rows(torch.arange(-LONGEST, LONGEST + 1))
    first, used = int(rows[0]), network.positions[rows[0] : rows[-1] + 1]
    weights = _Weights(rows=rows - first, rows_back=rows.flip(0) - first, mark_table=network.marks)
    weights.floats("input_norm", network.input_norm)
    text, source = _OPENING, "in_0"
    for number, (layer, largest) in enumerate(zip(network.layers, activations, strict=True)):
        assert isinstance(layer, Layer)
        if number == FROZEN_LAYERS:
            text, source = text + _MARKS.format(source=source), "marked"
        name, target = f"layer_{number}", f"in_{number + 1}"
        queries, keys = layer.position_vectors(used)
        # A few wide units are far larger than the rest, and would take the whole 8-bit range.
        evening = weights[f"{name}_evening"] = (largest / largest.median()).clamp(min=1) ** -0.6
        text += _LAYER.format(
            source=source,
            target=target,
            heads=len(keys),
            scale=_SCALE,
            epsilon=EPSILON,
            forth=weights.positions(f"{name}_forth", keys, f"{name}_queries", "reach_back"),
            back=weights.positions(f"{name}_back", queries, f"{name}_keys", "reach"),
            project=weights.quantised(f"{name}_project", layer.project),
            merge=weights.quantised(f"{name}_merge", layer.merge),
            widen=weights.quantised(f"{name}_widen", layer.widen),
            narrow=weights.quantised(f"{name}_narrow", layer.narrow, evening),
            first_norm=weights.floats(f"{name}_first_norm", layer.first_norm),
            second_norm=weights.floats(f"{name}_second_norm", layer.second_norm),
        ).replace("@", name)
        source = target
    text += _HEADS.format(
        source=source,
        hidden=weights.quantised("hidden", network.hidden),
        pooler=weights.quantised("pooler", network.pooler),
        output=weights.floats("output", network.output),
        classifier=weights.floats("classifier", network.classifier),
    )
    model = parser.parse_model(text)
    for name, values in weights.items():
        array: NDArray[Any] = np.ascontiguousarray(values.detach().numpy())
        model.graph.initializer.append(numpy_helper.from_array(array, name))
    content: bytes = model.SerializeToString()
    return content
