"""Holds the memory that `plan --stages` gives each stage against the compiler's, for that stage compiled alone.

    python prove-stages.py CLI OUT

A stage takes its input and its output's gradient, adds its weights' gradients to their sums, and updates the weights.
It also runs the settings that the split gives for JAX, and compares their result with the whole model's.
"""

import functools
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import numpy as np  # noqa: E402

import models  # noqa: E402

Tree = Any
Layers = dict[str, Callable[[Tree, Tree], Tree]]
RANDOM = np.random.default_rng(0)


def random(*shape: int) -> Tree:
    return jnp.asarray(RANDOM.normal(0, 0.05, shape), "float32")


def transformer(batch: int, length: int, width: int, depth: int, words: int) -> tuple[Layers, Tree, Tree]:
    layers: Layers = {"embed": lambda w, tokens: w[tokens]}
    weights: Tree = {"embed": random(words, width), "head": random(width, words)}
    for i in range(depth):
        layers[f"layer_{i}"] = lambda w, x: models.feed_forward(w, models.attention(w, x))
        weights[f"layer_{i}"] = {"qkv": random(width, 3 * width), "out": random(width, width),
                                 "up": random(width, 4 * width), "down": random(4 * width, width)}
    layers["head"] = lambda w, x: models.cross_entropy(w, (x, jnp.zeros(x.shape[:2], "int32"))).mean()
    return layers, weights, jnp.zeros((batch, length), "int32")


def chain(layer: Callable[[Tree, Tree], Tree], shapes: list[tuple[int, ...]], x: Tree) -> tuple[Layers, Tree, Tree]:
    layers: Layers = {f"block_{i}": layer for i in range(len(shapes))}
    layers[f"block_{len(shapes) - 1}"] = lambda w, x: jnp.square(layer(w, x)).mean()
    return layers, {name: random(*shape) for name, shape in zip(layers, shapes)}, x


def convolve(w: Tree, x: Tree) -> Tree:
    return jax.nn.relu(jax.lax.conv_general_dilated(x, w, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC")))


MODELS = {
    "long sequences": lambda: transformer(8, 256, 64, 6, 512),
    "wide layers": lambda: transformer(2, 32, 256, 6, 1024),
    "large vocabulary": lambda: transformer(8, 64, 64, 6, 4096),
    "dense": lambda: chain(lambda w, x: jnp.tanh(x @ w), [(512, 512)] * 8, random(256, 512)),
    "convolutions": lambda: chain(convolve, [(3, 3, 16, 16)] * 4 + [(3, 3, 16, 64)] + [(3, 3, 64, 64)] * 3,
                                  random(8, 32, 32, 16)),
}


def run(layers: Layers, names: list[str], weights: Tree, x: Tree) -> Tree:
    for name in names:
        with jax.named_scope(name):
            x = layers[name](weights[name], x)
    return x


def update(weights: Tree, momentum: Tree, gradients: Tree) -> tuple[Tree, Tree]:
    with jax.named_scope("optimiser"):
        momentum = jax.tree.map(lambda m, g: 0.9 * m + g, momentum, gradients)
        return jax.tree.map(lambda w, m: w - 0.01 * m, weights, momentum), momentum


def needed_bytes(compiled: Any) -> int:
    memory = compiled.memory_analysis()
    return int(memory.argument_size_in_bytes + memory.output_size_in_bytes + memory.temp_size_in_bytes
               - memory.alias_size_in_bytes)


def stage_bytes(layers: Layers, names: list[str], weights: Tree, x: Tree, is_first: bool) -> int:
    def stage(own: Tree, momentum: Tree, sums: Tree, x: Tree, later: Tree) -> Tree:
        y, backward = jax.vjp(functools.partial(run, layers, names), own, x)
        gradients, earlier = backward(later + 0 * y)  # the gradient comes back only after the output has left
        sums = jax.tree.map(jnp.add, sums, gradients)
        return *update(own, momentum, sums), sums, y, None if is_first else earlier

    own = {name: weights[name] for name in names}
    output = jax.eval_shape(functools.partial(run, layers, names), own, x)
    return needed_bytes(jax.jit(stage, donate_argnums=(0, 1, 2)).lower(own, own, own, x, output).compile())


def prove(cli: str, folder: Path, layers: Layers, weights: Tree, batch: Tree) -> list[float]:
    def train_step(weights: Tree, momentum: Tree, x: Tree) -> Tree:
        return update(weights, momentum, jax.grad(functools.partial(run, layers, list(layers)))(weights, x))

    options = {"xla_dump_to": str(folder), "xla_dump_hlo_as_text": True}
    jax.jit(train_step, donate_argnums=(0, 1)).lower(weights, weights, batch).compile(compiler_options=options)
    ratios = []
    for count in 2, 4:
        plan = json.loads(subprocess.check_output([cli, "plan", folder, "--stages", str(count), "--json"]))
        names: dict[str, Any] = {"jax": jax, "functools": functools, "layers": layers, "weights": weights}
        exec(plan["split"]["settings"], names)
        whole = run(layers, list(layers), weights, batch)
        np.testing.assert_allclose(names["forward"](names["placed"], batch), whole, 1e-4)
        x = batch
        for n, stage in enumerate(plan["stages"]):
            needed = stage_bytes(layers, stage["layers"], weights, x, n == 0)
            x = run(layers, stage["layers"], weights, x)
            ratios.append(stage["bytes"] / needed)
            print(f"{folder.name}, stage {n} of {count}: {stage['bytes']:,} estimated, {needed:,} compiled")
    return ratios


if __name__ == "__main__":
    found = [ratio for name, make in MODELS.items() for ratio in prove(sys.argv[1], Path(sys.argv[2]) / name, *make())]
    for limit in 0.1, 0.25:
        print(f"{sum(abs(ratio - 1) <= limit for ratio in found)} of {len(found)} within {limit:.0%}")
    print(f"from {min(found):.2f} to {max(found):.2f}")
