"""Histograms of each feature and the score, from which a later review measures drift."""

import numpy as np

from auditor.analyses.context import Context, Result
from auditor.analyses.inputs import SampleData
from auditor.analyses.sample_data import sample_data
from auditor.arrays import Floats
from auditor.labels import FEWEST_PEOPLE_NAMED
from auditor.scan.bins import roundest
from auditor.schema.distributions import Distribution, DistributionsPart
from auditor.stats.ranks import commonest
from auditor.threads import on_threads

MOST_RANGES = 40
MOST_LEVELS = 200


def run(context: Context) -> Result[DistributionsPart]:
    scan, recorded = context.scan, context.roles.score
    scores = scan.prediction.score if scan.prediction else None
    if recorded:
        scores = recorded.values(scan.sample.role_columns)
    return Result(DistributionsPart(distributions=measure(sample_data(context), scores)))


def measure(data: SampleData, scores: Floats | None) -> list[Distribution]:
    """`scores` has one value for each row of `data.x`."""
    rows = np.sort(data.everyone)
    found = [] if scores is None else [_of_numbers(None, scores[rows])]

    def of_column(column: int) -> Distribution:
        feature, values = data.features[column], data.x[rows, column]
        if feature.levels is None:
            return _of_numbers(feature.name, values)
        return _of_labels(feature.name, feature.levels, values)

    return [*found, *on_threads(of_column, range(len(data.features)))]


def _of_labels(name: str, levels: tuple[str, ...], codes: Floats) -> Distribution:
    listed, counts = commonest(codes, MOST_LEVELS)
    is_cut_short = len(listed) == MOST_LEVELS
    return Distribution(
        name,
        "label",
        people=len(codes),
        missing=int(np.isnan(codes).sum()),
        levels=[levels[int(code)] for code in listed],
        counts=counts.tolist(),
        unlisted_at_most=int(counts[-1]) if is_cut_short else FEWEST_PEOPLE_NAMED - 1,
    )


def _of_numbers(name: str | None, values: Floats) -> Distribution:
    ordered = np.sort(values[~np.isnan(values)])
    edges = _edges(ordered)
    below = np.searchsorted(ordered, edges, "left")
    tied = np.searchsorted(ordered, edges, "right") - below
    return Distribution(
        name,
        "number",
        people=len(values),
        missing=len(values) - len(ordered),
        edges=edges.tolist(),
        below=below.tolist(),
        tied=np.where(tied >= FEWEST_PEOPLE_NAMED, tied, 0).tolist(),
    )


def _edges(ordered: Floats) -> Floats:
    """One for each window of ranks: the value that fills it, or else a round number inside it."""
    step = max(FEWEST_PEOPLE_NAMED, len(ordered) // MOST_RANGES)
    reach = max(FEWEST_PEOPLE_NAMED // 2, step // 4)
    # The outermost edges leave people beyond them, so that no extreme value shows.
    first = FEWEST_PEOPLE_NAMED + reach - 1
    last = len(ordered) - 1 - first
    if last < first:
        return np.empty(0)
    centres = np.linspace(first, last, (last - first) // step + 1).astype(np.int64)
    windows = zip(ordered[centres - reach].tolist(), ordered[centres + reach].tolist(), strict=True)
    edges = [roundest(low, high) for low, high in windows if np.isfinite([low, high]).all()]
    # A value that fills a whole step is found at one of these ranks, wherever the windows fall.
    candidates = ordered[::step]
    ties = np.searchsorted(ordered, candidates, "right") - np.searchsorted(ordered, candidates)
    return np.union1d(edges, candidates[(ties >= step) & np.isfinite(candidates)])
