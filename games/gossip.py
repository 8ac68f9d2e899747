"""The gossip problem: how few calls tell everyone every secret."""

from itertools import combinations
from string import ascii_lowercase

from formulas import K, all_of, atom, semiprivate
from formulas.programs import in_turn
from kripke import InputError, Model, reading
from kripke.building.guides import Guide
from kripke.situation import with_guide


def gossip(agents: int = 4) -> Model:
    """Each agent knows one secret. In a call two agents share all the secrets they know, and the others see who calls.

    >>> from games import puzzles
    >>> len(puzzles.gossip(4).plan("E (secret_a & secret_b & secret_c & secret_d)").steps)
    4
    """
    if reading.whole_number(agents, "the number of agents", least=2) > len(ascii_lowercase):
        raise InputError(f"gossip has at most {len(ascii_lowercase)} agents, a to z, and not {agents}")
    secrets = {agent: atom(f"secret_{agent}") for agent in ascii_lowercase[:agents]}
    calls = {f"call_{one}{other}": (one, other) for one, other in combinations(secrets, 2)}
    model = Model.from_variables(
        list(secrets.values()),
        observes={agent: [secret] for agent, secret in secrets.items()},
        actual=dict.fromkeys(secrets.values(), True),
    ).with_actions({
        name: in_turn([semiprivate([one, other], K(one, secret) | K(other, secret)) for secret in secrets.values()])
        for name, (one, other) in calls.items()
    })  # fmt: skip
    return with_guide(model, Guide(
        f"Each of {agents} agents knows whether their own secret is true, and in fact all are. Two who call tell each "
        "other every secret that they know. The others see who calls, but hear nothing. How few calls will do?",
        meanings={name: f"{one} and {other} call." for name, (one, other) in calls.items()},
        examples={
            f"E ({all_of(secrets.values())})": "everyone knows every secret",
            "K_a secret_b": "a knows the secret of b",
        },
    ))  # fmt: skip
