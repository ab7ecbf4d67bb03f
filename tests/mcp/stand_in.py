"""`rama-obo` with a scripted ranker, which is as noisy as a library can be and loads only once $GATE exists."""

import os
import time
from pathlib import Path

from rama_obo import engine
from rama_obo.cli import run
from tests.review.conftest import ScriptedRanker

SCORES = {
    "tarn": {"lake": 0.9, "pond": 0.05, "plunge basin": 0.02},
    "high tarn": {"row tarn": 0.9, "lake": 0.05},
    "mere": {"lake": 0.9, "pond": 0.05, "plunge basin": 0.02},
    "pond": {"pond": 0.6, "lake": 0.3},
}


def load_ranker(ontology, **_):
    print("noise from Python", flush=True)
    print("noise that waits in a buffer")
    os.write(1, b"noise from C\n")
    Path(os.environ.get("LOADING", os.devnull)).write_text("")
    while not Path(os.environ.get("GATE", ".")).exists():
        time.sleep(0.02)
    return ScriptedRanker(ontology, SCORES, {"tarn": {"pond": 0.9}})


if __name__ == "__main__":
    engine.load_ranker = load_ranker
    run()
