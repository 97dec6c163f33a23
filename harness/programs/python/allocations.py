"""Many small blocks, some of middle size, and a few large ones. All stay alive."""

from truth import Call, write_truth  # examine puts that file here


def many_small() -> None:
    with Call("many_small") as call:
        call.keep(20_000, 2000)


def some_middle() -> None:
    with Call("some_middle") as call:
        call.keep(200)


def few_large() -> None:
    with Call("few_large") as call:
        call.keep(12, 5_000_000)


def workload() -> None:
    with Call("workload"):
        many_small()
        some_middle()
        few_large()


workload()
write_truth()
