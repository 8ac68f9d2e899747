"""The plot of a simulation."""

import io
from dataclasses import dataclass

from games.playing.simulation import Simulation
from kripke import InputError, reading
from kripke.display import Displayed
from kripke.errors import plural
from kripke.formats.documents import FilePath, as_path, write_bytes

_FORMATS = ("svg", "png", "pdf")
_BLUE = "#0072B2"


@dataclass(frozen=True, repr=False)
class Plot(Displayed):
    """What `plot` returns. It shows itself in a notebook, and `save` writes it to a file."""

    _simulation: Simulation

    def render(self, format: str = "svg") -> bytes:
        """The contents of a file: "svg", "png" or "pdf". This needs Matplotlib."""
        if format not in _FORMATS:
            raise InputError(f"cannot plot as '{format}'; the formats are .{', .'.join(_FORMATS)}")
        try:
            from matplotlib import rc_context
            from matplotlib.figure import Figure
        except ImportError:
            raise InputError("a plot needs Matplotlib: run `pip install matplotlib`") from None
        data, file = self._simulation.as_dict(), io.BytesIO()
        style = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "kripke"}
        with rc_context({**style, "axes.spines.top": False, "axes.spines.right": False}):  # type: ignore[dict-item,unused-ignore]
            figure = Figure((9, 3.2), layout="constrained")
            figure.suptitle(f"{plural(data['games'], 'game')} of {data['game']}")
            lengths, wins = figure.subplots(1, 2, width_ratios=[2, 1])
            lengths.bar(list(data["lengths"]), list(data["lengths"].values()), color=_BLUE)
            lengths.set(xlabel=f"moves in a finished game ({data['games'] - data['finished']:,} drawn)", ylabel="games")
            lengths.locator_params(integer=True, min_n_ticks=1)
            shares = {name: 100 * row["wins"] / row["seats"] for name, row in data["strategies"].items()}
            ends = [[100 * end for end in row["share_interval"]] for row in data["strategies"].values()]
            errors = [
                [abs(own[side] - share) for own, share in zip(ends, shares.values(), strict=True)] for side in (0, 1)
            ]
            bars = wins.bar(list(shares), list(shares.values()), 0.6, yerr=errors, capsize=4, color=_BLUE)
            wins.bar_label(bars, [f"{share:.1f}" for share in shares.values()], padding=2)
            wins.set(
                xlabel="strategy, with 95% interval", ylabel="% of its seats that won", xlim=(-0.7, len(shares) - 0.3)
            )
            wins.margins(y=0.12)
            if len(shares) > 2:
                wins.set_xticks(range(len(shares)), list(shares), rotation=20, ha="right", rotation_mode="anchor")
            figure.savefig(file, format=format, dpi=144, metadata={"Date": None} if format == "svg" else None)
        return file.getvalue()

    def save(self, path: FilePath) -> None:
        """The extension picks the format: .svg, .png or .pdf."""
        write_bytes(path, self.render(as_path(path).suffix.lower().removeprefix(".")))

    def __repr__(self) -> str:
        return "<Plot>"


def plot(simulation: Simulation) -> Plot:
    """A Plot of what `games.simulate` returned: how long the games took, and how often each strategy won."""
    if not isinstance(simulation, Simulation):
        raise InputError(f"cannot plot {reading.shown(simulation)}; games.simulate gives what can be")
    return Plot(simulation)
