"""Print the table in docs/verify.md: python -m benchmarks.verifier [--split val]"""

import argparse
import warnings

from benchmarks.common import BENCH, print_table
from rama_obo.verifier import scoring
from rama_obo.verifier.pairs import Pair, load_labelled_pairs, load_words, normal
from rama_obo.verifier.vectors import encoder_for, read_word_vectors

PAIRS = BENCH.parent / "pairs"
# Name, folder, whether on the authors' vectors and thematic words, the paper's threshold, its F1 before and after.
SETS = [
    ("BK", "bk", True, 0.1, "80.0 / 82.1"),
    ("BK", "bk", False, 0.1, ""),
    ("FD", "fd", True, 0.05, "69.9 / 71.6"),
    ("FD", "fd", False, 0.05, ""),
    ("Shwartz", "shwartz", False, 0.05, ""),
]


def read(*paths):
    return [line.split("\t") for path in paths for line in path.read_text("utf-8").splitlines()[1:]]


def split(folder, name):
    if (folder / "train.tsv").exists():
        return read(folder / "train.tsv"), read(folder / f"{name}.tsv")
    return read(*(folder / f"fold{n}.tsv" for n in range(3))), read(folder / f"fold{4 if name == 'test' else 3}.tsv")


def f1(scores, threshold, truth):
    said = [score > threshold for score in scores]
    return 200 * sum(a and b for a, b in zip(said, truth, strict=True)) / (sum(said) + sum(truth))


def measure(folder, released, theta, split_name):
    train, test = split(PAIRS / folder, split_name)
    examples, asked = load_labelled_pairs(train), [Pair(normal(child), normal(parent)) for child, parent, _ in test]
    embed = read_word_vectors(PAIRS / "zh-word-vectors.txt") if released else encoder_for([*asked, *examples])
    thematic = load_words(PAIRS / "zh-thematic-words.txt") if released else None
    problem = scoring.Problem(examples, asked, embed, thematic)
    truth = [answer == "yes" for *_, answer in test]
    methods = (scoring.initial, 0), (scoring.published, theta), (scoring.default, 0)
    return [f"{f1(method(problem), threshold, truth):.1f}" for method, threshold in methods]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["test", "val"], default="test", help="choose settings on val")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    rows = (
        [name, "authors'" if released else "encoder", paper, *measure(folder, released, theta, options.split)]
        for name, folder, released, theta, paper in SETS
    )
    print_table(["Set", "Vectors", "Paper, before / after", "Before", "After", "Default"], rows)


if __name__ == "__main__":
    main()
