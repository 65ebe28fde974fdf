"""Writes the dump in loop/, a loop around a branch. Needs JAX; the files there are from 0.10.2 on a CPU."""

import json
import os
import pathlib
import shutil
import tempfile

with tempfile.TemporaryDirectory() as dump:
    os.environ["XLA_FLAGS"] = f"--xla_dump_to={dump} " + " ".join(
        f"--xla_dump_hlo_as_{kind}" for kind in ("text", "proto", "dot")
    )
    import jax

    jax.config.update("jax_hlo_source_file_canonicalization_regex", ".*/")

    def step(w: jax.Array, x: jax.Array) -> jax.Array:
        def body(_: int, h: jax.Array) -> jax.Array:
            return jax.lax.cond(h.sum() > 0, lambda v: v @ w, lambda v: -v, h)

        with jax.named_scope("layer_0"):
            return jax.lax.fori_loop(0, 3, body, x)

    square = jax.ShapeDtypeStruct((64, 64), "float32")
    compiled = jax.jit(step).lower(square, square).compile()
    out = pathlib.Path(__file__).with_name("loop")
    for ending in (".txt", ".hlo.pb", ".dot", "-buffer-assignment.txt", "-live-range.txt", "-memory-usage-report.txt"):
        (source,) = pathlib.Path(dump).glob(f"*jit_step.cpu_after_optimizations{ending}")
        shutil.copy(source, out / f"module_0001.step.cpu_after_optimizations{ending}")
    memory = compiled.memory_analysis()
    figures = {name: getattr(memory, name) for name in ("argument_size_in_bytes", "temp_size_in_bytes")}
    (out / "expected.json").write_text(json.dumps({**figures, "flops": compiled.cost_analysis()["flops"]}) + "\n")
