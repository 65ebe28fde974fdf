"""Compiles a few TensorFlow programs with XLA, each into a folder of OUT. TensorFlow states no figures of its own, so
they have an empty expected.json, and are checked against the totals and live ranges in the dump.

    python tensorflow-programs.py OUT
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

NAMES = ["dense-training", "convolution", "lstm", "loop-and-branch", "sort-and-fft"]


def run(name: str) -> None:
    import tensorflow as tf

    layers = tf.keras.layers
    models = {
        "dense-training": ((16,), [layers.Dense(32, "relu"), layers.BatchNormalization(), layers.Dense(4)]),
        "convolution": ((12, 12, 3), [layers.Conv2D(4, 3), layers.MaxPool2D(), layers.DepthwiseConv2D(2)]),
        "lstm": ((7, 5), [layers.LSTM(8)]),
    }
    shape, stack = models.get(name, ((32,), [layers.Dense(32)]))
    model = tf.keras.Sequential([layers.Input(shape), *stack])
    optimizer = tf.keras.optimizers.Adam()
    optimizer.build(model.trainable_variables)

    @tf.function(jit_compile=True)
    def swept_step(x: Any) -> Any:
        if name == "loop-and-branch":
            for _ in tf.range(6):
                x = tf.cond(tf.reduce_sum(x) > 0, lambda: model(x), lambda: x * 2)
            return x
        if name == "sort-and-fft":
            return tf.signal.rfft(tf.sort(x)), tf.math.top_k(x, 3)
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(model(x, training=True) ** 2)
        optimizer.apply(tape.gradient(loss, model.trainable_variables), model.trainable_variables)
        return loss

    swept_step(tf.ones((8, *shape)))


def main() -> None:
    if len(sys.argv) == 3:
        run(sys.argv[2])
        return
    for name in NAMES:
        folder = Path(sys.argv[1]).resolve() / f"tensorflow-{name}"
        flags = f"--xla_dump_to={folder} --xla_dump_hlo_as_text --xla_dump_hlo_as_proto --xla_dump_hlo_module_re=swept"
        # XLA reads its flags once, so each program has a process.
        subprocess.run([sys.executable, __file__, str(folder), name], env=os.environ | {"XLA_FLAGS": flags}, check=True)
        (folder / "expected.json").write_text("{}")


if __name__ == "__main__":
    main()
