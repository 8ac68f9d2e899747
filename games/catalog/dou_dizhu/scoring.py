"""The score of a finished deal."""

from collections.abc import Sequence


def scores(landlord: int, bid: int, winner: int, bombs: int, plays: Sequence[int]) -> list[int]:
    """By seat. `bombs` includes the rocket, and `plays` says how often each seat played cards."""
    spring = sum(plays) == plays[landlord] if winner == landlord else plays[landlord] == 1
    unit = bid * 2 ** (bombs + spring) * (1 if winner == landlord else -1)
    return [2 * unit if seat == landlord else -unit for seat in range(len(plays))]
