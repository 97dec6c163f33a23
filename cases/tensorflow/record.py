"""Profiles three steps with TensorFlow, which writes plugins/profile/DATE/HOST.xplane.pb."""

import time

import tensorflow as tf


def step(values: tf.Tensor) -> tf.Tensor:
    return tf.reduce_sum(tf.nn.relu(tf.matmul(values, values, name="matmul")))


def main() -> None:
    tf.config.threading.set_intra_op_parallelism_threads(1)
    values = tf.ones((32, 32))
    compiled = tf.function(step, autograph=False)
    compiled(values)
    with tf.profiler.experimental.Profile("."):
        for number in range(3):
            with tf.profiler.experimental.Trace("train", step_num=number, _r=1):
                compiled(values)
                with tf.profiler.experimental.Trace("nap"):
                    time.sleep(0.02)


if __name__ == "__main__":
    main()
