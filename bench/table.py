"""Figures, and the Markdown table that shows them."""
from dataclasses import dataclass

HEADINGS = ("Measure", "Weft", "Peer", "Ratio", "Goal", "Result")
WIDTHS = (56, 10, 22, 6, 11, 6)
DECIMALS = {"ns": 1, "us": 2, "ms": 1, "s": 3, "MB": 2}
MB = 1e6


@dataclass
class Figure:
    measure: str
    value: float
    unit: str
    peer: str = ""
    peer_value: float | None = None  # None where the peer is not installed
    max_ratio: float | None = None
    max_value: float | None = None

    def amount(self, value: float) -> str:
        return f"{value:.{DECIMALS[self.unit]}f} {self.unit}"

    def cells(self) -> tuple[str, ...]:
        peer, ratio, goal, met = "", None, "", None
        if self.peer_value is not None:
            peer = f"{self.peer} {self.amount(self.peer_value)}"
            # In a very short run, noise can exceed what the peer adds.
            ratio = self.value / self.peer_value if self.peer_value > 0 else None
        elif self.peer:
            peer = f"{self.peer} is missing"
        if self.max_ratio is not None:
            goal = f"ratio {self.max_ratio:.3g}"
            met = None if ratio is None else ratio <= self.max_ratio
        elif self.max_value is not None:
            goal = f"{self.max_value:g} {self.unit}"
            met = self.value <= self.max_value
        return (self.measure, self.amount(self.value), peer,
                "" if ratio is None else f"{ratio:.3f}", goal,
                {None: "", True: "met", False: "missed"}[met])


def print_row(cells: tuple[str, ...]) -> None:
    print("|", " | ".join(cell.ljust(width) for cell, width in zip(cells, WIDTHS)), "|", flush=True)


def print_headings() -> None:
    print_row(HEADINGS)
    print_row(tuple("-" * width for width in WIDTHS))
