"""What a search for a plan needs of its situations."""

from abc import ABC, abstractmethod

Steps = tuple[str, ...]


class Layers(ABC):
    """Holds a *layer*: the situations that take the same number of steps, and were not met with fewer."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def finish(self) -> Steps | None:
        """A plan that takes one step from this layer, or None if there is none."""

    @abstractmethod
    def advance(self) -> None:
        """Go on to the next layer."""
