"""BERT's layers in 8-bit integers, for processors that multiply those faster than floats.

Each word piece is rounded on a scale of its own, so a vector does not depend on its batch.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import scaled_dot_product_attention

from verbclust_lab.jit import kernel

_BERT = (
    "attention.self.query attention.self.key attention.self.value attention.output.dense "
    "attention.output.LayerNorm intermediate.dense output.dense output.LayerNorm"
)
_DISTILBERT = (
    "attention.q_lin attention.k_lin attention.v_lin attention.out_lin "
    "sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm"
)
# The architectures whose layers are BERT's: where they keep them, and what they call their parts.
_LAYOUTS = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta", "camembert"), ("encoder.layer", _BERT)),
    "distilbert": ("transformer.layer", _DISTILBERT),
}
_LEAST_GELU = 0.17
# Abramowitz and Stegun's 7.1.28, with the powers of root 2 that turn erf into the normal integral.
_A1, _A2, _A3, _A4, _A5, _A6 = np.array(
    [0.0498673470, 0.0211410061, 0.0032776263, 0.0000380036, 0.0000488906, 0.0000053830], np.float32
)


def suits(model: Any) -> bool:
    """Tell whether the model is built like BERT, and this processor gains from integers."""
    config = model.config
    return (
        config.model_type in _LAYOUTS
        and getattr(config, "hidden_act", getattr(config, "activation", "")) == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not getattr(config, "is_decoder", False)
        and bool(torch.cpu.get_capabilities().get("avx2"))
        and torch.backends.mkldnn.is_available()
    )


def weight_levels() -> int:
    """The largest weight. Without VNNI, pairs of products are summed in 16 bits, and must fit."""
    return 127 if torch.cpu.get_capabilities().get("avx512_vnni") else 63


def _product(weights: torch.Tensor, levels: int) -> Callable[[torch.Tensor], torch.Tensor]:
    """Return what multiplies rows of integers by these weights, (outputs, inputs)."""
    if levels == 127:
        return lambda rows: torch._int_mm(rows, weights.T)
    # That call has no fast kernel without VNNI. Nor has this one for signed rows, with AVX-512.
    packed = torch.ops.onednn.qlinear_prepack(weights, None)
    scales, zeros = torch.ones(len(weights)), torch.zeros(len(weights), dtype=torch.long)

    def times(rows: torch.Tensor) -> torch.Tensor:
        unsigned = rows.view(torch.uint8) ^ 128
        return torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 128, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )

    return times


@kernel
def _round(
    values: np.ndarray, damping: np.ndarray, depth: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Write each row as step * integers + middle. No value lies below ``-depth``."""
    rows, width = values.shape
    integers = np.empty((rows, width), np.int8)
    steps, middles = np.empty(rows, np.float32), np.empty(rows, np.float32)
    damped, peak = np.empty(width, np.float32), np.empty(1, np.float32)
    # Positive floats are ordered as their bits are, and a maximum of integers is vectorised.
    bits, peak_bits = damped.view(np.int32), peak.view(np.int32)
    for row in range(rows):
        for column in range(width):
            damped[column] = values[row, column] * damping[column]
        highest = np.int32(1 << 23)
        for column in range(width):
            highest = max(highest, np.int32(bits[column] & 0x7FFFFFFF))
        peak_bits[0] = highest
        low = -min(peak[0], depth)
        steps[row], middles[row] = max((peak[0] - low) / 254, 1e-20), (peak[0] + low) / 2
        inverse, middle = np.float32(1) / steps[row], middles[row]
        for column in range(width):
            integers[row, column] = np.int32(np.rint((damped[column] - middle) * inverse))
    return integers, steps, middles


@kernel
def _restore(
    sums: np.ndarray, steps: np.ndarray, middles: np.ndarray, columns: np.ndarray, gelu: bool
) -> np.ndarray:
    """Turn sums of integer products into floats, where they lie, and apply GELU if asked."""
    scale, total, bias = columns[0], columns[1], columns[2]
    values = sums.view(np.float32)
    line = np.empty(sums.shape[1], np.float32)
    one, half = np.float32(1), np.float32(0.5)
    for row in range(len(sums)):
        step, middle = steps[row], middles[row]
        for at in range(len(line)):
            line[at] = np.float32(sums[row, at]) * step * scale[at] + middle * total[at] + bias[at]
        if gelu:
            for at in range(len(line)):
                size = abs(line[at])
                x = min(size, np.float32(6))
                root = one + x * (_A1 + x * (_A2 + x * (_A3 + x * (_A4 + x * (_A5 + x * _A6)))))
                root *= root
                root *= root
                root *= root
                line[at] = half * (line[at] + size - size / (root * root))
        for at in range(len(line)):
            values[row, at] = line[at]
    return values


class _Linear:
    """Linear maps of one input, side by side."""

    def __init__(self, parts: Sequence[Any], peaks: torch.Tensor | None = None) -> None:
        weight = torch.cat([part.weight for part in parts])
        # A few of BERT's dimensions dwarf the rest, and would take up all 8 bits. Half of their
        # size moves into the weights (SmoothQuant; Xiao et al. 2023).
        damping = torch.ones(weight.shape[1]) if peaks is None else peaks.clamp(min=1e-3) ** -0.5
        weight = weight / damping
        levels = weight_levels()
        scale = weight.abs().amax(dim=1).clamp(min=1e-20) / levels
        rounded = (weight / scale[:, None]).round()
        self._times = _product(rounded.to(torch.int8), levels)
        bias = torch.cat([part.bias for part in parts])
        self._columns = torch.stack([scale, scale * rounded.sum(dim=1), bias]).numpy()
        self._damping = damping.numpy()

    def __call__(
        self, values: torch.Tensor, gelu: bool = False, depth: float = np.inf
    ) -> torch.Tensor:
        integers, steps, middles = _round(values.contiguous().numpy(), self._damping, depth)
        sums = self._times(torch.from_numpy(integers))
        return torch.from_numpy(_restore(sums.numpy(), steps, middles, self._columns, gelu))


class _Layer(NamedTuple):
    attend: _Linear
    gather: _Linear
    first_norm: Any
    widen: _Linear
    narrow: _Linear
    second_norm: Any


def _peaks(model: Any, modules: Sequence[Any], probe: torch.Tensor) -> dict[Any, torch.Tensor]:
    """Find the largest value that each module is given, by dimension, as the probe is read."""
    peaks = {}

    def note(module: Any, given: tuple[torch.Tensor, ...]) -> None:
        peaks[module] = given[0].abs().amax(dim=(0, 1))

    hooks = [module.register_forward_pre_hook(note) for module in modules]
    model(input_ids=probe)
    for hook in hooks:
        hook.remove()
    return peaks


class IntegerLayers:
    """A model's layers, rounded. ``probe`` is some text's piece numbers, (1, length)."""

    def __init__(self, model: Any, probe: torch.Tensor) -> None:
        stack, names = _LAYOUTS[model.config.model_type]
        layers = [
            [layer.get_submodule(name) for name in names.split()]
            for layer in model.get_submodule(stack)
        ]
        peaks = _peaks(model, [parts[at] for parts in layers for at in (0, 5, 6)], probe)
        self._embeddings, self._heads = model.embeddings, model.config.num_attention_heads
        self._layers = [
            _Layer(
                _Linear([query, key, value], peaks[query]),
                _Linear([gather]),
                first_norm,
                _Linear([widen], peaks[widen]),
                # No dimension is enlarged, so GELU's least value still bounds them all.
                _Linear([narrow], peaks[narrow].clamp(min=1)),
                second_norm,
            )
            for query, key, value, gather, first_norm, widen, narrow, second_norm in layers
        ]

    def __call__(self, pieces: torch.Tensor, wanted: torch.Tensor) -> Iterator[torch.Tensor]:
        """Yield each layer's states at the ``wanted`` places of the flattened ``pieces``."""
        states = self._embeddings(input_ids=pieces).flatten(0, 1)
        for layer in self._layers:
            last = layer is self._layers[-1]
            heads = layer.attend(states).view(*pieces.shape, 3, self._heads, -1)
            context = scaled_dot_product_attention(*heads.permute(2, 0, 3, 1, 4))
            context = context.transpose(1, 2).reshape(states.shape)
            if last:
                states, context = states[wanted], context[wanted]
            states = layer.first_norm(layer.gather(context).add_(states))
            wide = layer.widen(states, gelu=True)
            states = layer.second_norm(layer.narrow(wide, depth=_LEAST_GELU).add_(states))
            yield states if last else states[wanted]
