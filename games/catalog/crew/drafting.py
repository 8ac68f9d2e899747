"""A quick draft: match each pick to a task that its player looks able to win."""

from collections.abc import Sequence

from games.cards.events import Hands
from games.catalog.crew.missions import ROCKET


def matching(cards: Sequence[str], picks: Sequence[str], hands: Hands) -> dict[str, str] | None:
    """The player for each task's card, or None if some task is left over."""
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(-len(cards), len(picks)))
    graph.add_edges_from(
        (pick, ~number)
        for pick, player in enumerate(picks)
        for number, card in enumerate(cards)
        if _could_win(player, card, hands)
    )
    pairs = nx.bipartite.maximum_matching(graph, range(len(picks)))
    return {cards[~pairs[pick]]: player for pick, player in enumerate(picks)} if len(pairs) == len(graph) else None


def _could_win(player: str, card: str, hands: Hands) -> bool:
    """In one trick from the present hands, with the card's suit led and nobody trying to spoil it."""
    suits = {place: [other for other in hand if other[0] == card[0]] for place, hand in hands.items()}
    if not suits[player]:
        return any(other[0] == ROCKET for other in hands[player])
    best = card if card in suits[player] else max(suits[player])
    return best >= card and all(min(suit) <= best for suit in suits.values() if suit)
