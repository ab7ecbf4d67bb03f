"""An evaluation as a table, as JSON and as a picture."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rama_obo.evaluation.metrics import Figure
from rama_obo.plumbing.atomic import write_files

TITLES = {
    "parent_top1": "Right parent first",
    "parent_top5": "Right parent in the first 5",
    "confident_share": "Terms called confident",
    "confident_precision": "Right when confident",
    "calibration_error": "Calibration error",
    "hit1": "Right position first (hit@1)",
    "recall10": "Positions in the first 10",
    "mrr": "Mean reciprocal rank",
    "scaled_mrr": "Scaled MRR, as in the papers",
}
COLOURS = ("#0b66c3", "#c2570c")


class Group(NamedTuple):
    """The figures for one way of asking: with definitions, or with labels only."""

    name: str
    terms: int
    model: dict[str, Figure]
    rule: dict[str, Figure]
    curve: list[tuple[float, float, float]]  # confidence, coverage, precision


@dataclass(frozen=True)
class Evaluation:
    protocol: str
    groups: tuple[Group, ...]

    def table(self) -> str:
        lines = [f"{self.protocol}; in percent, with 95% intervals"]
        for group in self.groups:
            lines += ["", f"{f'{group.name.capitalize()} ({group.terms:,} terms)':34}{'rama-obo':22}Simple rule"]
            for name, title in TITLES.items():
                lines.append(f"{title:34}{_cell(group.model.get(name)):22}{_cell(group.rule.get(name))}")
        return "\n".join(lines)

    def json(self) -> str:
        groups = {
            group.name: {
                "terms": group.terms,
                "model": {name: figure._asdict() for name, figure in group.model.items()},
                "rule": {name: figure._asdict() for name, figure in group.rule.items()},
                "curve": [dict(zip(("confidence", "coverage", "precision"), at, strict=True)) for at in group.curve],
            }
            for group in self.groups
        }
        return json.dumps({"version": 1, "protocol": self.protocol, "groups": groups}, indent=2)

    def svg(self) -> str:
        """Precision against coverage, with the rule, which cannot abstain, as a dashed line."""
        parts = ['<rect width="560" height="420" fill="white"/>']
        for tick in range(0, 101, 20):
            x, y = _point(tick, tick)
            parts += [f'<path d="M{x} 20V340M60 {y}H540" stroke="#ddd"/>', _text(x, 358, tick), _text(42, y + 4, tick)]
        parts.append(_text(300, 380, "Terms answered, the most confident first (%)"))
        parts.append(f'<g transform="rotate(-90)">{_text(-180, 18, "Right parent first (%)")}</g>')
        for number, (group, colour) in enumerate(zip(self.groups, COLOURS, strict=False)):
            points = " ".join("{},{}".format(*_point(coverage, precision)) for _, coverage, precision in group.curve)
            _, rule = _point(0, group.rule["parent_top1"].value)
            parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>')
            parts.append(f'<path d="M60 {rule}H540" stroke="{colour}" stroke-dasharray="5"/>')
            parts.append(f'<g fill="{colour}">{_text(140 + 150 * number, 406, group.name)}</g>')
        parts.append(_text(450, 406, "dashed: the simple rule"))
        style = 'viewBox="0 0 560 420" font-family="sans-serif" font-size="13" text-anchor="middle"'
        return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {style}>', *parts, "</svg>"])

    def write(self, folder: str | os.PathLike[str]) -> list[Path]:
        files = {Path(folder, "evaluation.json"): self.json(), Path(folder, "precision-coverage.svg"): self.svg()}
        write_files({path: f"{text}\n".encode() for path, text in files.items()})
        return list(files)


def _cell(figure: Figure | None) -> str:
    return f"{figure.value:5.1f} ({figure.low:.1f}-{figure.high:.1f})" if figure else "    -"


def _point(coverage: float, precision: float) -> tuple[float, float]:
    return round(60 + 4.8 * coverage, 1), round(340 - 3.2 * precision, 1)


def _text(x: float, y: float, text: object) -> str:
    return f'<text x="{x}" y="{y}">{text}</text>'
