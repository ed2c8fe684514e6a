"""Points for the SHAP summary plot, which cannot be put back together into anyone's row."""

import numpy as np

from auditor.arrays import Floats, generator
from auditor.data.features import Feature
from auditor.schema.attribution import Swarm
from auditor.stats.ranks import commonest, rounded_to

POINTS = 250
SHADES = 5


def swarm(feature: Feature, x: Floats, values: Floats, seed: int) -> Swarm:
    """From one feature's column and its SHAP values."""
    known = np.sort(x[~np.isnan(x)])
    shades = np.full(len(x), np.nan)
    levels = None
    if feature.levels is not None:
        named, _ = commonest(known, SHADES)
        levels = tuple(feature.levels[int(code)] for code in named)
        for shade, code in enumerate(named):
            shades[x == code] = shade
    elif len(known):
        distinct = np.unique(known)
        if len(distinct) <= SHADES:
            ranks = np.searchsorted(distinct, x) / max(len(distinct) - 1, 1)
        else:
            ranks = (
                (np.searchsorted(known, x) + np.searchsorted(known, x, "right")) / 2 / len(known)
            )
        shades = np.where(np.isnan(x), np.nan, np.minimum(np.floor(ranks * SHADES), SHADES - 1))
    shown = generator(seed, "beeswarm", feature.name).permutation(len(x))[:POINTS]
    # Between 30 and 300 steps across the plot: smooth enough to draw, too coarse to invert.
    rounded = rounded_to(values[shown], (np.ptp(values) or 1) / 30)
    order = np.lexsort((shades[shown], rounded))
    return Swarm(feature.name, rounded[order], shades[shown][order], levels)
