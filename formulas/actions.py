"""What actions mean: each is an event model, announcements included. Only upgrades and programs are not."""

from collections.abc import Iterable, Iterator, Sequence

from formulas import syntax as s
from formulas.errors import InputError, Refusal
from formulas.letters import UPGRADES

_APART = ((0, 0), (1, 1))
_CONFUSED = ((0, 0), (0, 1), (1, 0), (1, 1))
_TAKEN_FOR_SECOND = ((0, 1), (1, 1))


def action_of(formula: s.Node) -> s.Action:
    """What happens in an announcement or update."""
    if isinstance(formula, s.Announcement):
        return s.Telling("?!" if isinstance(formula, s.AnnouncementWhether) else "!", None, formula.announced)
    assert isinstance(formula, s.Update)
    return formula.action


def modality(action: s.Action, body: s.Formula, diamond: bool = False) -> s.Formula:
    """[action] body, or <action> body."""
    match action:
        case s.Telling("!", _, f):
            return (s.AnnouncementDiamond if diamond else s.AnnouncementBox)(f, body)
        case s.Telling("?!", _, f):
            return s.AnnouncementWhether(f, body)
    return (s.UpdateDiamond if diamond else s.UpdateBox)(action, body)


def plain(action: s.Action) -> s.Action:
    """The ready-made announcement behind a name, if that is all that the name stands for."""
    if isinstance(action, s.Named) and isinstance(action.meaning, s.Telling) and action.event is None:
        return action.meaning
    return action


def is_program(action: s.Node) -> bool:
    """Whether it is a program, or the name of one."""
    return isinstance(action.meaning if isinstance(action, s.Named) else action, s.Program)


def require_single(action: s.Action) -> None:
    """For whatever knows only single actions. Most programs are spelled out before they come that far."""
    if is_program(action):
        raise Refusal(f"[{action}] has a * or too many runs to spell out, so it needs a model that can be listed")


def is_upgrade(action: s.Node) -> bool:
    """Whether it only changes what agents find plausible."""
    return isinstance(action, s.Action) and isinstance(told := plain(action), s.Telling) and told.manner in UPGRADES


def keeps_names(action: s.Action) -> bool:
    """Whether each world goes by its old name afterwards, rather than by "world/event"."""
    return isinstance(told := plain(action), s.Telling) and told.manner in ("!", "?!", "semiprivate", *UPGRADES)


def at_event(action: s.Action, event: str) -> s.Named:
    """The action with this event as the actual one."""
    if isinstance(action, s.Named):
        return s.Named(action.name, event, action.meaning)
    assert isinstance(action, s.Telling)
    return s.Named("", event, action)


def definitions(roots: Iterable[s.Node]) -> dict[str, s.Node]:
    """What each action's name means, each after those that it uses."""
    found: dict[str, s.Node] = {}
    for node in (node for root in roots for node in root.walk()):
        if isinstance(node, s.Named) and node.name and node.meaning is not None:  # noqa: SIM102
            if found.setdefault(node.name, node.meaning) is not node.meaning:
                raise InputError(f"two different actions are both named '{node.name}'; give one another name")
    return found


def event_model(action: s.Action, agents: Sequence[str]) -> s.EventModel:
    require_single(action)
    if isinstance(action, s.Telling):
        return _ready_made(action, agents)
    assert isinstance(action, s.Named)
    if action.meaning is None:
        raise InputError(f"the action '{action.name}' is not defined")
    if action.event is not None and is_upgrade(action.meaning):
        raise InputError(f"an upgrade has no events, so leave out /{action.event}")
    model = _ready_made(action.meaning, agents) if isinstance(action.meaning, s.Telling) else action.meaning
    assert isinstance(model, s.EventModel)
    if missing := [agent for agent in agents if agent not in dict(model.arrows)]:
        raise InputError(f"the action '{action.name}' gives no relation for agent {missing[0]}")
    if action.event is None:
        return model
    names = [event.name for event in model.events]
    if action.event not in names:
        whole = action.name or action.meaning
        raise InputError(f"the action '{whole}' has no event '{action.event}' (known: {', '.join(names)})")
    return s.EventModel(model.events, model.arrows, (names.index(action.event),))


def _ready_made(telling: s.Telling, agents: Sequence[str]) -> s.EventModel:
    def model(
        events: dict[str, s.Formula],
        actual: tuple[int, ...],
        hearers: tuple[tuple[int, int], ...],
        others: tuple[tuple[int, int], ...] = (),
    ) -> s.EventModel:
        arrows = tuple((agent, hearers if agent in (telling.group or agents) else others) for agent in agents)
        return s.EventModel(tuple(s.Event(*event) for event in events.items()), arrows, actual)

    if is_upgrade(telling):
        raise Refusal(f"[{telling}] changes a plausibility order and has no events; apply it to a model instead")
    f = telling.formula
    match telling.manner:
        case "!":
            return model({"told": f}, (0,), ((0, 0),))
        case "private":
            return model({"told": f, "nothing": s.TRUE}, (0,), _APART, _TAKEN_FOR_SECOND)
        case "lie":
            return model({"lie": ~f, "truth": f}, (0,), _TAKEN_FOR_SECOND, _APART)
    return model({"yes": f, "no": ~f}, (0, 1), _APART, _CONFUSED)


def successors(model: s.EventModel, agent: str, event: int) -> list[int]:
    return [target for source, target in dict(model.arrows)[agent] if source == event]


def shared_successors(model: s.EventModel, agents: Iterable[str], event: int) -> list[int]:
    """The events that all these agents confuse with this one."""
    first, *rest = (successors(model, agent, event) for agent in agents)
    return [target for target in first if all(target in others for others in rest)]


def value_after(event: s.Event, atom: s.Atom) -> s.Node:
    """What had to hold before the event for the atom to hold after it."""
    return next((change.value for change in event.changes if change.symbol is atom), atom)


def inputs(action: s.Action) -> Iterator[s.Node]:
    """The formulas and terms that are evaluated before the action."""
    require_single(action)
    for part in action.children:
        if isinstance(part, s.Telling):
            yield part.formula
        elif isinstance(part, s.EventModel):
            yield from (event.precondition for event in part.events)
            yield from (c.value for event in part.events for c in event.changes if not isinstance(c.value, s.Atom))
        else:
            yield part


def agents_of(node: s.Node) -> Sequence[str]:
    """The agents that an action names, apart from those in its formulas."""
    if isinstance(node, s.EventModel):
        return [agent for agent, _ in node.arrows]
    return node.group or () if isinstance(node, s.Telling) else ()
