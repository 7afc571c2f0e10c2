"""The values that a slider covers."""

import math
from dataclasses import dataclass

POSITIONS = 1000


@dataclass(frozen=True)
class Span:
    """What a slider covers. The box beside it takes any value that the scene allows."""

    low: float
    high: float
    log: bool = False
    whole: bool = False
    from_zero: bool = False  # on a log scale, the very left is 0

    def position(self, value: float) -> int:
        if self.high <= self.low or (self.log and value <= 0):
            return 0
        scale = math.log if self.log else float
        share = (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return round(POSITIONS * min(max(share, -1.0), 2.0))

    def value(self, position: int) -> float:
        share = position / POSITIONS
        if self.from_zero and not position:
            return 0.0
        if self.log:
            value = self.low * (self.high / self.low) ** share
            return round(value) if self.whole else float(f"{value:.{2 + (share < 1)}g}")
        value = self.low + (self.high - self.low) * share
        digits = 2 - math.floor(math.log10(self.high - self.low or 1) + 0.01)
        return round(value) if self.whole else min(max(round(value, digits), self.low), self.high)
