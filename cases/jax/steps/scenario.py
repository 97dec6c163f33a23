"""Profiles three steps with JAX, which writes into plugins/profile/DATE/."""

import time

import jax


def step(values: jax.Array) -> jax.Array:
    return values + 1


def main() -> None:
    # Whether a worker thread or the caller runs a step would otherwise depend on how long the last one took.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    values = jax.numpy.ones(8)
    compiled = jax.jit(step)
    compiled(values).block_until_ready()
    with jax.profiler.trace("."):
        for number in range(3):
            with jax.profiler.StepTraceAnnotation("train", step_num=number):
                compiled(values).block_until_ready()
                with jax.profiler.TraceAnnotation("nap"):
                    time.sleep(0.02)


if __name__ == "__main__":
    main()
