"""The kernels run on a GPU if there is one, and otherwise in emulation."""

import os
import subprocess
from pathlib import Path

import pytest
import torch

from network import Network
from player import Player
from tables import Tables


@pytest.fixture(scope="session")
def tables():
    text = subprocess.check_output([os.environ.get("KAGETSU", "kagetsu"), "tables"])
    return Tables(text, torch.device("cuda" if torch.cuda.is_available() else "cpu"))


@pytest.fixture(scope="session")
def player(tables):
    return Player(tables, seed=1)


@pytest.fixture
def network_file():
    return Path(__file__).parents[2] / "nets/kagetsu.knet"


@pytest.fixture
def network(tables, network_file):
    torch.manual_seed(1)
    return Network(network_file, tables.device)
