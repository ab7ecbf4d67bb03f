"""Print the table in docs/verify.md: python benchmarks/verifier.py [--data ../shared/pairs] [--split val]"""

import argparse
import time
import warnings
from pathlib import Path

from rama_obo.verifier import scoring
from rama_obo.verifier.pairs import Pair, load_labelled_pairs, load_words, normal
from rama_obo.verifier.vectors import encoder_for, read_word_vectors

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


def timed(function, *arguments):
    start = time.perf_counter()
    return function(*arguments), time.perf_counter() - start


def measure(data, folder, released, theta, split_name):
    train, test = split(data / folder, split_name)
    examples, asked = load_labelled_pairs(train), [Pair(normal(child), normal(parent)) for child, parent, _ in test]
    embed = read_word_vectors(data / "zh-word-vectors.txt") if released else encoder_for([*asked, *examples])
    thematic = load_words(data / "zh-thematic-words.txt") if released else None
    problem, encoding = timed(scoring.Problem, examples, asked, embed, thematic)
    (after, after_time), (default, default_time) = timed(scoring.published, problem), timed(scoring.default, problem)
    truth = [answer == "yes" for *_, answer in test]
    figures = f1(scoring.initial(problem), 0, truth), f1(after, theta, truth), f1(default, 0, truth)
    return [f"{figure:.1f}" for figure in figures], f"{encoding:.1f} / {after_time:.1f} / {default_time:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "pairs")
    parser.add_argument("--split", choices=["test", "val"], default="test", help="choose settings on val")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    print("| Set | Vectors | Paper, before / after | Before | After | Default | Seconds: encode / after / default |")
    print("|---|---|---|---|---|---|---|")
    for name, folder, released, theta, paper in SETS:
        figures, seconds = measure(options.data, folder, released, theta, options.split)
        print("|", " | ".join([name, "authors'" if released else "encoder", paper, *figures, seconds]), "|", flush=True)


if __name__ == "__main__":
    main()
