"""Compiles many small JAX programs. Each is dumped into a folder of OUT, with the compiler's figures in expected.json.

    python jax-programs.py OUT
"""

import itertools
import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=8"

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import numpy as np  # noqa: E402
from jax import lax  # noqa: E402
from jax.sharding import Mesh, NamedSharding, PartitionSpec  # noqa: E402

Array = Any


class Program(NamedTuple):
    name: str
    function: Callable[..., Any]
    arguments: list[Any]
    options: dict[str, Any] | None = None


def array(*shape: int, dtype: str = "float32", sharding: Any = None) -> Any:
    return jax.ShapeDtypeStruct(shape, jnp.dtype(dtype), sharding=sharding)


def sharded_products() -> Iterator[Program]:
    specs = [("a", None), (None, "b"), ("b", "a"), (("a", "b"), None)]
    for sizes in (4, 2), (2, 4), (2, 2):
        mesh = Mesh(np.array(jax.devices()[: sizes[0] * sizes[1]]).reshape(sizes), ("a", "b"))
        on = [NamedSharding(mesh, PartitionSpec(*spec)) for spec in specs]
        for left, right in itertools.product(range(len(on)), repeat=2):
            yield Program(
                f"product-{sizes[0]}x{sizes[1]}-{left}{right}",
                lambda x, w: jnp.tanh(x @ w),
                [array(64, 128, sharding=on[left]), array(128, 32, sharding=on[right])],
                {"out_shardings": on[(left + right) % len(on)]},
            )


def collectives() -> Iterator[Program]:
    mesh = Mesh(np.array(jax.devices()), ("i",))
    bodies = {
        "psum": lambda x: x + lax.psum(x, "i"),
        "pmax": lambda x: x - lax.pmax(x, "i"),
        "gather": lambda x: lax.all_gather(x, "i", tiled=True),
        "scatter": lambda x: lax.psum_scatter(x, "i", tiled=True),
        "all-to-all": lambda x: lax.all_to_all(x, "i", 0, 1, tiled=True),
        "permute": lambda x: lax.ppermute(x, "i", [(n, (n + 1) % 8) for n in range(8)]),
        "in-loop": lambda x: lax.fori_loop(0, 5, lambda _, y: y + lax.psum(y, "i"), x),
    }
    on_mesh = partial(jax.shard_map, mesh=mesh, in_specs=PartitionSpec("i"), out_specs=PartitionSpec("i"))
    for name, body in bodies.items():
        yield Program(f"collective-{name}", on_mesh(body), [array(64, 16)])


def layer(h: Array, w: Array) -> Array:
    with jax.named_scope("layer"):
        return jax.nn.gelu(h @ w)


def loops() -> Iterator[Program]:
    def stack(w: Array, x: Array, step: Callable[..., Array], **options: Any) -> Array:
        return lax.scan(lambda h, v: (step(h, v), None), x, w, **options)[0].sum()

    weights, x = array(6, 32, 32), array(16, 32)
    for name, step in ("plain", layer), ("remat", jax.checkpoint(layer)):
        for unroll, reverse in (1, False), (2, False), (1, True):
            loss = partial(stack, step=step, unroll=unroll, reverse=reverse)
            yield Program(f"scan-{name}-{unroll}-{reverse}", jax.grad(loss), [weights, x])
    yield Program("scan-nested", lambda w, x: lax.map(lambda y: stack(w, y, layer), x), [weights, array(3, 16, 32)])
    yield Program("fori", lambda x: lax.fori_loop(3, 20, lambda i, y: y * 2 + i, x), [x])
    yield Program("fori-to-n", lambda n, x: lax.fori_loop(0, n, lambda _, y: y * y, x), [array(dtype="int32"), x])
    yield Program("while", lambda x: lax.while_loop(lambda y: y.sum() < 100, lambda y: y * y + 1, x), [x])
    branches = [jnp.sin, lambda y: y @ y.T @ y, lambda y: y + 1]
    yield Program("cond", lambda p, x: lax.cond(p, *branches[:2], x), [array(dtype="bool"), x])
    yield Program("switch", lambda n, x: lax.switch(n, branches, x), [array(dtype="int32"), x])
    yield Program("cond-in-loop", lambda x: lax.fori_loop(0, 9, lambda i, y: lax.switch(i % 3, branches, y), x), [x])
    yield Program(
        "loop-in-cond",
        lambda p, w, x: lax.cond(p, lambda: stack(w, x, layer), x.sum),
        [array(dtype="bool"), weights, x],
    )


def training() -> Iterator[Program]:
    def step(p: dict[str, Array], m: dict[str, Array], tokens: Array) -> Any:
        def loss(q: dict[str, Array]) -> Array:
            h = q["emb"][tokens]
            h = h + jax.nn.softmax(h @ h.T) @ layer(h, q["w"])
            return -jax.nn.log_softmax(h @ q["emb"].T)[:, 0].mean()

        m = jax.tree.map(lambda a, g: 0.9 * a + g, m, jax.grad(loss)(p))
        return jax.tree.map(lambda a, b: a - 0.1 * b, p, m), m

    for dtype, donated in itertools.product(("float32", "bfloat16", "float16"), ((), (0,), (0, 1))):
        p = {"emb": array(100, 32, dtype=dtype), "w": array(32, 32, dtype=dtype)}
        arguments = [p, p, array(24, dtype="int32")]
        yield Program(f"train-{dtype}-{len(donated)}", step, arguments, {"donate_argnums": donated})


def narrow_types() -> Iterator[Program]:
    types = "int2 int4 uint4 int8 uint16 float4_e2m1fn float8_e4m3fn float8_e5m2 float8_e8m0fnu bfloat16 bool"
    for dtype in types.split():
        yield Program(
            f"type-{dtype}",
            lambda w, x: (x @ w.astype("float32")).astype(w.dtype),
            [array(33, 17, dtype=dtype), array(5, 33)],
        )


def convolutions() -> Iterator[Program]:
    variants: dict[str, dict[str, Any]] = {
        "same": {},
        "valid": {"padding": "VALID"},
        "strided": {"window_strides": (2, 3)},
        "dilated": {"rhs_dilation": (2, 2)},
        "transposed": {"lhs_dilation": (2, 3), "padding": ((2, 1), (0, 2))},
        "grouped": {"feature_group_count": 4},
    }
    for name, variant in variants.items():
        conv = partial(lax.conv_general_dilated, **{"window_strides": (1, 1), "padding": "SAME"} | variant)
        shapes = [array(2, 8, 13, 15), array(12, 8 // variant.get("feature_group_count", 1), 3, 3)]
        yield Program(f"conv-{name}", conv, shapes)
        yield Program(f"conv-{name}-grad", jax.grad(lambda x, k, conv=conv: (conv(x, k) ** 2).sum(), (0, 1)), shapes)


def others() -> Iterator[Program]:
    def pool(x: Array) -> Array:
        return lax.reduce_window(x, -jnp.inf, lax.max, (2, 3), (2, 2), "SAME")

    of_matrix = {
        "fft": jnp.fft.fft,
        "ifft": jnp.fft.ifft,
        "rfft": jnp.fft.rfft,
        "irfft": jnp.fft.irfft,
        "fft2": jnp.fft.fft2,
        "sort": jnp.sort,
        "argsort": jnp.argsort,
        "top-k": lambda x: lax.top_k(x, 5),
        "argmax": lambda x: x.argmax(1),
        "cumsum": lambda x: x.cumsum(0),
        "variance": lambda x: x.var(0),
        "pool": pool,
        "pool-grad": jax.grad(lambda x: pool(x).sum()),
        "cholesky": jnp.linalg.cholesky,
        "solve": lambda x: jnp.linalg.solve(x, x + 1),
        "triangular": lambda x: jax.scipy.linalg.solve_triangular(x, x[:, :7]),
        "qr": jnp.linalg.qr,
        "pad-and-join": lambda x: jnp.concatenate([jnp.pad(x, 1)[2:, 2:], x[::-1].T]),
        "special": lambda x: jax.scipy.special.erf(x) + jnp.arctan2(x, 2) + jnp.cbrt(x) + jnp.sinh(x) + jnp.exp2(x),
        "bits": lambda x: lax.population_count(lax.bitcast_convert_type(x, "int32")) << 2,
        "barrier": lambda x: sum(lax.optimization_barrier((x + 1, x * 2))),
        "callback": lambda x: jax.pure_callback(np.sin, x, x) + 1,
        "constant": lambda x: x + np.arange(48 * 48, dtype="float32").reshape(48, 48),
        "identity": lambda x: (x, x),
        "empty": lambda x: x[:0] + 1,
    }
    for name, function in of_matrix.items():
        yield Program(name, function, [array(48, 48)])
    rows = [array(48, 16), array(9, dtype="int32")]
    yield Program("gather", lambda x, i: x[i], rows)
    yield Program("scatter-add", lambda x, i: x.at[i].add(1), rows)
    yield Program("update-in-place", lambda x, i: x.at[i[0]].set(x[i[1]]), rows, {"donate_argnums": 0})
    yield Program("ragged-dot", lax.ragged_dot, [array(24, 8), array(3, 8, 5), array(3, dtype="int32")])
    yield Program("random", lambda seed: jax.random.normal(jax.random.key(seed), (40, 3)), [array(dtype="int32")])


def dump(program: Program, folder: Path) -> None:
    options = {"xla_dump_to": str(folder), "xla_dump_hlo_as_text": True, "xla_dump_hlo_as_proto": True}
    compiled = jax.jit(program.function, **program.options or {}).lower(*program.arguments).compile(options)
    memory = compiled.memory_analysis()
    figures = {name: getattr(memory, name) for name in dir(memory) if name.endswith("_in_bytes")}
    costs = compiled.cost_analysis()
    figures |= {key: costs.get(key, 0) for key in ("flops", "bytes accessed")}
    (folder / "expected.json").write_text(json.dumps(figures, indent=1))


def main() -> None:
    for family in sharded_products, collectives, loops, training, narrow_types, convolutions, others:
        for program in family():
            print(program.name, flush=True)
            dump(program, Path(sys.argv[1]).resolve() / program.name)


if __name__ == "__main__":
    main()
