"""The package's nodes/s over the native program's, and that of two threads over one, in turns.

It fails below 95% and 1.8. Usage: python benches/python.py target/release/kagetsu
"""

import statistics
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kagetsu import Engine, Game

ROUNDS, DEPTH = 16, 14
# Student's t for a 95% interval from so many rounds.
T = 2.131
POSITIONS = (Path(__file__).parents[1] / "src/app/cli/bench.txt").read_text().splitlines()


def bench(_: int = 0) -> tuple[float, int]:
    """Nodes/s, by Python's own clock, and the signature."""
    engine, nodes, seconds, signature = Engine(hash_mib=16), 0, 0.0, 0
    for rule, size, *moves in map(str.split, POSITIONS):
        game = Game(moves, rule=rule, size=size)
        engine.search(game, nodes=1)
        engine.clear()
        started = time.perf_counter()
        found = engine.search(game, depth=DEPTH)
        nodes, seconds = nodes + found.nodes, seconds + time.perf_counter() - started
        text = f"{found.best_move:<3} {found.lines[0].score:>6} {found.nodes:>9} nodes"
        signature = zlib.crc32(text.encode(), signature)
    return nodes / seconds, signature


def meets(name: str, ratios: list[float], bar: float) -> bool:
    mean, error = statistics.mean(ratios), T * statistics.stdev(ratios) / ROUNDS**0.5
    print(f"{name}: {mean:.2f} [{mean - error:.2f}, {mean + error:.2f}]")
    return mean >= bar


def main(program: str) -> bool:
    alone, together = [], []
    for _ in range(ROUNDS):
        words = subprocess.check_output([program, "bench", f"--depth={DEPTH}"], text=True).split()
        started = time.perf_counter()
        speed, signature = bench()
        between = time.perf_counter()
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(bench, range(2)))
        together.append(2 * (between - started) / (time.perf_counter() - between))
        alone.append(speed / float(words[-3]))
        assert signature == int(words[-1], 16)
    return meets("against native", alone, 0.95) & meets("two threads", together, 1.8)


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1]))
