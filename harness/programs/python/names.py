"""Names beyond ASCII, beyond 16 bits, and with a quote."""

import sys

from truth import ROUND, Call, write_truth  # examine puts that file here


def ordinary() -> None:
    with Call("ordinary") as call:
        while call.needs(400):
            for _ in ROUND:
                pass


def umlaut_größe() -> None:
    with Call("umlaut_größe") as call:
        while call.needs(400):
            for _ in ROUND:
                pass


def kanji_函数() -> None:
    with Call("kanji_函数") as call:
        while call.needs(400):
            for _ in ROUND:
                pass


def astral_𠮷() -> None:
    with Call("astral_𠮷") as call:
        while call.needs(400):
            for _ in ROUND:
                pass


def renamed() -> None:
    with Call('quoted"name') as call:
        while call.needs(400):
            for _ in ROUND:
                pass


renamed.__code__ = renamed.__code__.replace(co_name='quoted"name')
if sys.version_info >= (3, 11):
    renamed.__code__ = renamed.__code__.replace(co_qualname='quoted"name')


def workload() -> None:
    with Call("workload"):
        ordinary()
        umlaut_größe()
        kanji_函数()
        astral_𠮷()
        renamed()


workload()
write_truth()
