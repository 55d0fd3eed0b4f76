"""What `kagetsu tables` prints, arranged for the kernels."""

import json
from typing import Any

import numpy as np
import torch
from torch import Tensor

HALVES = 172
# Numbers of the engine's shapes and threats, and the bits that position.h adds to the threats.
CLOSED_TWO, OPEN_THREES = 3, (7, 8)
DOUBLE_THREE, FOUR, FIVE = 7, 8, 12
SUSPECT, BUILDING_FOUR = 1 << 13, 1 << 14


class Tables:
    def __init__(self, text: bytes, device: torch.device) -> None:
        export = json.loads(text)
        rules = export["rules"]
        self.device = device
        self.parameters: dict[str, int] = export["parameters"]
        self.first_individual: int = export["first_individual"]
        #: For each rule and side to move.
        self.roles = torch.tensor([rule["roles"] for rule in rules], device=device)
        #: For the rows of all rules in turn.
        self.factors_of = self.joined(rules, "factors", torch.int32)
        self.is_blank = self.joined(rules, "is_blank", torch.bool)
        self.first_rows = np.cumsum([0] + [len(rule["factors"]) for rule in rules[:-1]]).tolist()
        structs = b"".join(
            pack(export["halves"], rule, first)
            for rule, first in zip(rules, self.first_rows, strict=True)
        )
        #: An array of board.h's `Tables`.
        self.structs = torch.frombuffer(bytearray(structs), dtype=torch.uint8).to(device)

    def joined(self, rules: list[dict[str, Any]], name: str, kind: torch.dtype) -> Tensor:
        return torch.tensor([row for rule in rules for row in rule[name]], dtype=kind).to(
            self.device
        )


def pack(halves: list[list[int]], rule: dict[str, Any], first_row: int) -> bytes:
    def by_code(name: str) -> np.ndarray:
        table = np.array(rule[name], np.uint16).reshape(-1, HALVES, HALVES)
        return np.pad(table, [(0, 0), (0, 256 - HALVES), (0, 256 - HALVES)])

    black, white = by_code("shapes")
    numbers = [len(rule["factors"]) // 2, first_row, rule["has_fouls"], rule["ends_block"]]
    fields = [
        np.array(halves, np.uint8),
        (black | white << 4).astype(np.uint8),
        by_code("lines"),
        threat_bits(np.array(rule["threats"]), rule["has_fouls"]),
        by_code("gains"),
        by_code("spoilers"),
        np.array(numbers, np.int32),
    ]
    return b"".join(field.tobytes() for field in fields)


def threat_bits(threats: np.ndarray, has_fouls: bool) -> np.ndarray:
    shapes = np.arange(1 << 16)[:, None] >> np.arange(0, 16, 4) & 15
    bits = 1 << threats | BUILDING_FOUR * ((threats == FOUR) & (shapes == CLOSED_TWO).any(1))
    if has_fouls:
        has_two_threes = np.isin(shapes, OPEN_THREES).sum(1) > 1
        bits[0] |= SUSPECT * (has_two_threes & (threats[0] >= DOUBLE_THREE) & (threats[0] < FIVE))
    return np.asarray(bits, np.uint16)
