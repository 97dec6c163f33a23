"""A workload of two steps, each of a known length."""

import time


def load() -> None:
    time.sleep(0.01)


def train() -> None:
    time.sleep(0.03)


load()
train()
