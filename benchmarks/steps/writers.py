"""Everything after the engine: duplicates, placement, each writer, and `rama-obo patch`."""

from benchmarks.common import RAMA_OBO, run
from benchmarks.steps import generated
from benchmarks.steps.timing import shown, side_by_side, timed
from rama_obo.writers import folder, markdown, report, review, stored


def table(scratch):
    return side_by_side("After the engine, ms", generated.for_each_size(measure, scratch))


def measure(ontology, terms, out):
    column = {}

    def step(name, *call):
        value, column[name] = timed(*call)
        return value

    batch = step("IDs and duplicates", generated.batch, ontology, terms)
    result = step("Placement", generated.result, batch, generated.rankings(batch))
    step(review.NAME, review.render, result)
    step(stored.NAME, stored.render, result)
    step(folder.POSITIONS, review.render_positions, result)
    step(folder.REPORT, report.render, result)
    step(markdown.NAME, markdown.render, result)
    for name, render in folder.PATCHES.items():
        step(name, render, result.patch)
    result.write(out)
    patch = run([*RAMA_OBO, "patch", ontology.source.path, out / review.NAME])
    column["`rama-obo patch`, whole process"] = 1000 * patch.seconds
    return {name: shown(figure) for name, figure in column.items()}
