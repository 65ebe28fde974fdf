"""JAX models for prove.py, written so that each change of a plan can be made as the advice spells it out."""

import argparse
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.sharding import Mesh, NamedSharding, PartitionSpec

Array = Any
Tree = Any
Layer = Callable[[Tree, Array], Array]


def array(*shape: int, dtype: str = "float32") -> Array:
    return jax.ShapeDtypeStruct(shape, jnp.dtype(dtype))


class Scopes:
    """Names the parts of a model, and wraps those that a plan names."""

    def __init__(self, plan: argparse.Namespace, is_training: bool) -> None:
        self.plan = plan
        self.is_training = is_training
        self.path: list[str] = []

    def is_named(self, lists: list[str], ends: int = 1) -> bool:
        """Whether a pattern matches a part of the path that stops at one of its last `ends` names."""
        for pattern in (name.split("/") for names in lists for name in names.split(",")):
            for end in range(len(self.path) - ends + 1, len(self.path) + 1):
                if end >= len(pattern) and all(map(fnmatchcase, self.path[end - len(pattern):end], pattern)):
                    return True
        return False

    def call(self, name: str, layer: Layer, weights: Tree, x: Tree) -> Array:
        self.path.append(name)
        with jax.named_scope(name):
            if self.is_named(self.plan.split):
                piece = jax.checkpoint(layer) if self.is_training else layer
                y = in_pieces(partial(piece, weights), x, self.plan.pieces)
            else:
                y = (jax.checkpoint(layer) if self.is_named(self.plan.recompute) else layer)(weights, x)
        self.path.pop()
        return y

    def scan(self, name: str, body: Callable[[Array, Tree], tuple[Array, Array]], carry: Array, xs: Tree) -> Any:
        self.path += [name, "while", "body"]
        with jax.named_scope(name):
            result = lax.scan(jax.checkpoint(body) if self.is_named(self.plan.recompute, 3) else body, carry, xs)
        del self.path[-3:]
        return result


def divided(x: Tree, n: int) -> Tree:
    return jax.tree.map(lambda a: a.reshape(n, -1, *a.shape[1:]), x)


def in_pieces(function: Callable[[Tree], Array], x: Tree, n: int) -> Array:
    y = lax.map(function, divided(x, n))
    return y.reshape(-1, *y.shape[2:])


class Model(NamedTuple):
    forward: Callable[[Scopes, Tree, Tree], Array]  # gives a result, or a loss, for each example
    weights: Tree
    batch: Tree
    optimiser: str | None  # "sgd", "momentum", "adam"; "grad" only returns the gradients; None does not train
    devices: int = 1


def cross_entropy(w: Array, inputs: tuple[Array, Array]) -> Array:
    x, labels = inputs
    chosen = jnp.take_along_axis(jax.nn.log_softmax(x @ w), labels[..., None], -1)
    return -chosen.reshape(len(x), -1).mean(-1)


def mlp(batch: int, width: int, depth: int, optimiser: str | None, devices: int = 1) -> Model:
    def block(w: Tree, x: Array) -> Array:
        return x + jax.nn.gelu(x @ w["up"]) @ w["down"]

    def forward(s: Scopes, w: Tree, x: Array) -> Array:
        for i, layer in enumerate(w):
            x = s.call(f"Block_{i}", block, layer, x)
        return (x * x).mean(-1)

    weights = [{"up": array(width, 4 * width), "down": array(4 * width, width)} for _ in range(depth)]
    return Model(forward, weights, array(batch, width), optimiser, devices)


def attention(w: Tree, x: Array) -> Array:
    q, k, v = (t.reshape(*x.shape[:2], 4, -1) for t in jnp.split(jax.nn.standardize(x) @ w["qkv"], 3, -1))
    scores = jax.nn.softmax(jnp.einsum("bqhd,bkhd->bhqk", q, k))
    return x + jnp.einsum("bhqk,bkhd->bqhd", scores, v).reshape(x.shape) @ w["out"]


def feed_forward(w: Tree, x: Array) -> Array:
    h = jax.nn.standardize(x)
    h = jax.nn.silu(h @ w["gate"]) * (h @ w["up"]) if "gate" in w else jax.nn.gelu(h @ w["up"])
    return x + h @ w["down"]


def transformer(batch: int, length: int, width: int, depth: int, words: int, optimiser: str | None,
                scanned: bool = False, gated: bool = False) -> Model:
    def forward(s: Scopes, w: Tree, tokens: Array) -> Array:
        def block(layer: Tree, x: Array) -> Array:
            return s.call("mlp", feed_forward, layer, s.call("attention", attention, layer, x))

        x = s.call("embed", lambda table, ids: table[ids], w["embed"], tokens)
        if scanned:
            x, _ = s.scan("layers", lambda x, layer: (block(layer, x), None), x, w["layers"])
        else:
            for i, layer in enumerate(w["layers"]):
                x = s.call(f"layer_{i}", block, layer, x)
        return s.call("head", cross_entropy, w["head"], (x, tokens))

    shapes = {"qkv": (width, 3 * width), "out": (width, width), "up": (width, 4 * width), "down": (4 * width, width)}
    shapes |= {"gate": shapes["up"]} if gated else {}
    layer = {name: array(*([depth] if scanned else []), *shape) for name, shape in shapes.items()}
    layers = layer if scanned else [layer] * depth
    weights = {"embed": array(words, width), "head": array(width, words), "layers": layers}
    return Model(forward, weights, array(batch, length, dtype="int32"), optimiser)


def convolve(w: Array, x: Array) -> Array:
    return lax.conv_general_dilated(x, w, (1, 1), "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))


def convolutions(batch: int, side: int, channels: int, depth: int, optimiser: str, pooled: bool = False) -> Model:
    def block(w: Tree, x: Array) -> Array:
        return jax.nn.relu(x + convolve(w[1], jax.nn.silu(jax.nn.standardize(convolve(w[0], x)))))

    def forward(s: Scopes, w: Tree, inputs: Tree) -> Array:
        x = s.call("stem", convolve, w["stem"], inputs["image"])
        for i, layer in enumerate(w["blocks"]):
            x = s.call(f"res_{i}", block, layer, x)
            if pooled and i % 2:
                x = x.reshape(len(x), x.shape[1] // 2, 2, -1, 2, channels).mean((2, 4))
        return s.call("head", cross_entropy, w["head"], (x.mean((1, 2)), inputs["label"]))

    weights = {"stem": array(3, 3, 3, channels), "blocks": [[array(3, 3, channels, channels)] * 2] * depth,
               "head": array(channels, 10)}
    inputs = {"image": array(batch, side, side, 3), "label": array(batch, dtype="int32")}
    return Model(forward, weights, inputs, optimiser)


def recurrent(batch: int, length: int, width: int, optimiser: str, gates: int) -> Model:
    def forward(s: Scopes, w: Tree, x: Array) -> Array:
        def cell(h: Array, item: Array) -> tuple[Array, Array]:
            parts = jnp.split(item @ w["in"] + h @ w["state"], gates, -1)
            new = jnp.tanh(parts[0])
            for part in parts[1:]:
                new = h + jax.nn.sigmoid(part) * (new - h)
            return new, None

        h, _ = s.scan("rnn", cell, jnp.zeros((len(x), width)), x.swapaxes(0, 1))
        return (h * h).mean(-1)

    weights = {"in": array(16, gates * width), "state": array(width, gates * width)}
    return Model(forward, weights, array(batch, length, 16), optimiser)


def lookup(queries: int, keys: int, width: int) -> Model:
    def forward(s: Scopes, w: Tree, x: Array) -> Array:
        return s.call("lookup", lambda w, q: jax.nn.softmax(q @ w["keys"].T) @ w["values"], w, x)

    return Model(forward, {"keys": array(keys, width), "values": array(keys, width)}, array(queries, width), None)


# The estimates were built on these.
BUILT_ON = {
    "mlp-wide": mlp(16, 384, 3, "adam"),
    "mlp-batch": mlp(2048, 96, 6, "sgd"),
    "mlp-4-devices": mlp(64, 256, 4, "adam", devices=4),
    "lm": transformer(8, 128, 64, 2, 2048, "adam"),
    "lm-deep": transformer(16, 96, 48, 6, 200, "momentum"),
    "lm-scan": transformer(8, 160, 64, 8, 300, "adam", scanned=True),
    "lm-weights": transformer(2, 24, 256, 3, 4000, "adam"),
    "lm-inference": transformer(16, 256, 64, 3, 500, None),
    "resnet": convolutions(16, 32, 24, 4, "momentum"),
    "resnet-pooled": convolutions(8, 64, 16, 6, "adam", pooled=True),
    "gru": recurrent(64, 100, 96, "adam", 3),
    "lookup": lookup(2048, 1500, 32),
}
# The manual reports on these. Never tune an estimate to them.
HELD_OUT = {
    "mlp-square": mlp(512, 128, 8, "momentum"),
    "mlp-gradient": mlp(1000, 80, 5, "grad"),
    "mlp-8-devices": mlp(32, 320, 2, "momentum", devices=8),
    "gated-lm": transformer(12, 64, 96, 4, 1000, "adam", gated=True),
    "long-lm": transformer(4, 384, 32, 3, 128, "sgd"),
    "gated-lm-scan": transformer(32, 48, 80, 12, 5000, "momentum", scanned=True, gated=True),
    "lm-scan-weights": transformer(4, 16, 192, 6, 1000, "adam", scanned=True),
    "gated-lm-inference": transformer(8, 100, 64, 2, 8000, None, gated=True),
    "resnet-deep": convolutions(32, 20, 32, 8, "sgd"),
    "resnet-large-images": convolutions(4, 128, 12, 4, "momentum", pooled=True),
    "lstm": recurrent(128, 60, 64, "sgd", 4),
    "lookup-large": lookup(6000, 4096, 64),
}


def update(optimiser: str | None, params: Tree, state: Tree, grads: Tree) -> tuple[Tree, Tree]:
    if optimiser == "sgd":
        return jax.tree.map(lambda p, g: p - 0.1 * g, params, grads), state
    mean = jax.tree.map(lambda m, g: 0.9 * m + 0.1 * g, state[0], grads)
    if optimiser == "momentum":
        return jax.tree.map(lambda p, m: p - 0.1 * m, params, mean), [mean]
    square = jax.tree.map(lambda s, g: 0.99 * s + 0.01 * g * g, state[1], grads)
    return jax.tree.map(lambda p, m, s: p - 1e-3 * m / (jnp.sqrt(s) + 1e-8), params, mean, square), [mean, square]


def make_step(model: Model, plan: argparse.Namespace) -> Callable[[Tree, Tree, Tree], Tree]:
    forward = partial(model.forward, Scopes(plan, model.optimiser is not None))
    gradient = jax.value_and_grad(lambda params, batch: forward(params, batch).mean())

    def step(params: Tree, state: Tree, batch: Tree) -> Tree:
        if model.optimiser is None:
            n = plan.micro_batches
            return in_pieces(partial(forward, params), batch, n) if n else forward(params, batch)
        if plan.micro_batches:
            def add(total: Tree, part: Tree) -> tuple[Tree, None]:
                return jax.tree.map(lambda t, g: t + g / plan.micro_batches, total, gradient(params, part)), None

            zeros = (jnp.zeros(()), jax.tree.map(jnp.zeros_like, params))
            (loss, grads), _ = lax.scan(add, zeros, divided(batch, plan.micro_batches))
        else:
            loss, grads = gradient(params, batch)
        if model.optimiser == "grad":
            return grads, state, loss
        with jax.named_scope("optimiser"):
            return *update(model.optimiser, params, state, grads), loss

    return step


def compile_model(model: Model, plan: argparse.Namespace, options: dict[str, Any]) -> Any:
    state = [model.weights] * {"momentum": 1, "adam": 2}.get(model.optimiser or "", 0)
    batch = model.batch
    if plan.batch:
        batch = jax.tree.map(lambda a: array(plan.batch * model.devices, *a.shape[1:], dtype=a.dtype), batch)
    placement = {}
    if model.devices > 1:
        mesh = Mesh(np.array(jax.devices()[: model.devices]), ("data",))
        whole, parts = NamedSharding(mesh, PartitionSpec()), NamedSharding(mesh, PartitionSpec("data"))
        of_state = parts if plan.shard else whole
        placement = {"in_shardings": (whole, of_state, parts), "out_shardings": (whole, of_state, whole)}
    if plan.recompute:
        options = options | {"xla_disable_hlo_passes": "cse_barrier_expander"}
    step = jax.jit(make_step(model, plan), donate_argnames=("params", "state") if plan.donate else (), **placement)
    return step.lower(model.weights, state, batch).compile(compiler_options=options)
