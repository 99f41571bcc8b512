"""How the log sizes of a column's numbers lie about those expected of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import stats
from scipy.ndimage import gaussian_filter1d

from cellmend.table import Floats

# The least spread, so that a nearly constant column does not make a slip of everything else.
TIGHTEST = 0.1
# Degrees of freedom of the t distribution. Fewer protect long tails, and miss more slips.
TAILS = 4
_PEAK = float(stats.t.pdf(0, TAILS))
# Powers of ten out to which a column's own tail is followed. Further out, it would hide slips by a thousand.
REACH = 2.0
# In spreads: the width of a bin, and of the smoothing. More smoothing fills the dip between a column and its slips.
BIN, SMOOTHING = 0.25, 0.5


@dataclass(frozen=True, eq=False)
class Sizes:
    """A t distribution, raised to the column's own `slopes` where those are higher, as a skewed column's are.

    The slopes only fall from the centre outwards. Slips make a second peak, which they leave unexplained.
    """

    centre: float
    spread: float
    slopes: Floats

    @classmethod
    def learn(cls, offsets: Floats) -> Self:
        centre, spread = float(np.median(offsets)), spread_of(offsets)
        side = int(REACH / spread / BIN)
        counts, _ = np.histogram((offsets - centre) / spread / BIN, np.arange(-side, side + 2) - 0.5)
        seen = gaussian_filter1d(counts / len(offsets) / BIN, SMOOTHING / BIN)
        below, above = np.minimum.accumulate(seen[side::-1]), np.minimum.accumulate(seen[side:])
        return cls(centre, spread, np.concatenate([below[:0:-1], above]))

    def density(self, offsets: Floats) -> Floats:
        distance = (offsets - self.centre) / self.spread
        bins = np.arange(len(self.slopes)) - len(self.slopes) // 2
        own = np.interp(distance / BIN, bins, self.slopes, left=0, right=0)
        return np.asarray(np.maximum(own, _PEAK * (1 + distance**2 / TAILS) ** (-(TAILS + 1) / 2)))


def spread_of(sizes: Floats) -> float:
    sizes = sizes[~np.isnan(sizes)]
    return max(float(stats.median_abs_deviation(sizes, scale="normal")), TIGHTEST) if len(sizes) else TIGHTEST
