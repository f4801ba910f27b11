"""Works out one roll with icepool, and prints its milliseconds and the exact mean. A condition's mean is its chance.

icepool remembers what it has worked out, so each process times one roll: `icepool_odds.py NAME`.
"""

import sys
import time

from icepool import Die, Pool, Vector, d


def tens_again() -> Die:
    chain = d(10).map(lambda face: int(face >= 8))
    for _ in range(9):
        chain = Die([0] * 7 + [1, 1, chain + 1])
    return 30 @ chain >= 12


def glitch() -> Die:
    ones_and_hits = 20 @ d(6).map(lambda face: Vector((int(face == 1), int(face >= 5))))
    return ones_and_hits.map(lambda counts: counts[0] > 10 and counts[1] == 0, star=False)


ROLLS = {
    "100d20kh50": lambda: d(20).highest(100, 50),
    "100d6": lambda: 100 @ d(6),
    "20d6kh10": lambda: d(6).highest(20, 10),
    "tens again": tens_again,
    "glitch": glitch,
    "sets": lambda: d(10).pool(40).largest_count() >= 8,
    "small sets": lambda: d(10).pool(8).largest_count() >= 3,
    "runs": lambda: d(20).pool(20).largest_straight() >= 8,
    "wild die": lambda: Pool([d(8).explode(depth=9)] * 3 + [d(6).explode(depth=9)])[-3] >= 8,
}

start = time.perf_counter()
roll = ROLLS[sys.argv[1]]()
print((time.perf_counter() - start) * 1000, roll.mean())
