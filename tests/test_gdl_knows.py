"""GDL-III, against a listing of all play sequences that follows the definition, and against formulas."""

import pickle
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from random import Random

import pytest

import games
import kripke as library
from games import gdl
from games.gdl import GdlGame, introspection, planning
from games.gdl.doubts import contracted
from games.gdl.kif import sentences, variables_in, written
from kripke import InputError, Refusal

VALUES = ("0", "1")


@dataclass(eq=False)
class Play:
    moves: tuple
    views: dict
    facts: set = field(default_factory=set)


class Listing:
    """Every play sequence. A rule may only read the rules before it, and ?r is a player and ?x a value."""

    def __init__(self, text):
        rules = [each[1:] if each[0] == "<=" else (each,) for each, _ in sentences(text)]
        self.roles = [head[1] for head, *_ in rules if head[0] == "role"]
        self.players = [role for role in self.roles if role != "random"]
        self.of_state, self.of_move = [], []
        for rule in rules:
            for r, x in product(self.players, VALUES):
                ground = self.filled(rule, {"?r": r, "?x": x})
                if ground not in (kept := self.of_move if rule[0][0] in ("next", "sees") else self.of_state):
                    kept.append(ground)
        first = {("true", head[1]) for head, *_ in rules if head[0] == "init"}
        self.plays = self.derived([Play((), dict.fromkeys(self.players, ()), first)])

    def filled(self, term, values):
        return values.get(term, term) if isinstance(term, str) else tuple(self.filled(part, values) for part in term)

    def derived(self, plays):
        self.plays, self.answers = plays, {}
        for head, *body in self.of_state:
            for play in plays:
                if all(self.holds(literal, play, play.facts) for literal in body):
                    play.facts.add(head)
        return plays

    def holds(self, literal, play, facts):
        match literal:
            case "not", inner:
                return not self.holds(inner, play, facts)
            case "or", *parts:
                return any(self.holds(part, play, facts) for part in parts)
            case "knows", *who, fact:
                if (literal, play) not in self.answers:
                    near = [play]
                    for one in [play] if who else near:
                        alike = (o for o in self.plays if any(o.views[p] == one.views[p] for p in who or self.players))
                        near += [other for other in alike if other not in near]
                    self.answers |= dict.fromkeys(
                        product([literal], near), all(self.holds(fact, o, o.facts) for o in near)
                    )
                return self.answers[literal, play]
        return literal in facts

    def own(self, facts, keyword, role):
        return sorted((fact[2] for fact in facts if fact[:2] == (keyword, role)), key=written)

    def advance(self):
        later = []
        for play in (play for play in self.plays if "terminal" not in play.facts):
            for joint in product(*(self.own(play.facts, "legal", role) for role in self.roles)):
                does = dict(zip(self.roles, joint, strict=True))
                facts = play.facts | {("does", *each) for each in does.items()}
                new = {head for head, *body in self.of_move if all(self.holds(each, play, facts) for each in body)}
                views = {p: (*play.views[p], does[p], self.own(new, "sees", p)) for p in self.players}
                later.append(Play((*play.moves, joint), views, {("true", f[1]) for f in new if f[0] == "next"}))
        self.derived(later)


def random_rules(seed, kind):
    """The goal values show the truth of each helper. The kind says how `knows` is used."""
    random = Random(seed)
    pick, players = random.choice, ["a", "b", "c"][: 3 if seed % 4 == 0 else 2]
    plain, knowing = ["(true (p %))", "(true (q %))"], []
    rules = [f"(role {p}) (player {p})" for p in players] + ["(role random) (value 0) (value 1) (init (q 0))"]

    def atom(pool):
        return pick(pool).replace("%", pick([*VALUES, "?x"]))

    def literal(pool):
        return pick(["{}", "{}", "(not {})", "(or {} {})"]).format(atom(pool), atom(pool))

    def rule(head, *body):
        used = variables_in(next(sentences(f"(all {head} {' '.join(body)})"))[0])
        bound = " ".join(each for each in body if not each.startswith(("(not", "(or")))
        ranges = [f"({name} {v})" for name, v in (("player", "?r"), ("value", "?x")) if v in used and v not in bound]
        rules.append(f"(<= {head} {' '.join([*body, *ranges])})")

    def knows(pool):
        who = "a" if kind == "one player" else pick([*players, "?r", *([""] * 2 if kind == "common" else [])])
        return f"(sure {who} %)" if who and random.random() < 0.2 else f"(knows {who} {pick(pool)})"

    for n in range(2):
        rule(f"(h{n} ?x)", literal(plain), literal(plain))
        plain.append(f"(h{n} %)")
    rule("(sure ?r ?x)", "(value ?x)", literal([f"(knows ?r {pick(plain)})"]))
    for n in range(4):
        pool = (
            plain if kind in ("only goals", "first order") or not n else [*knowing, *knowing, knows(plain), *plain[:2]]
        )
        for _ in range(pick([1, 2])):
            rule(f"(k{n} ?x)", literal([knows(pool)]))
        knowing.append(f"(k{n} %)")
    pool = plain if kind in ("only goals", "nested goals") else plain + knowing
    rules.append("(legal random 0) (legal random 1)")
    for player in players:
        rules.append(f"(legal {player} 0)" if seed % 5 else f"(<= (legal {player} 0) (not (true (q 1))))")
        rule(f"(legal {player} 1)", literal(pool), *([literal(pool)] if player != "a" else []))
    rule("terminal", atom(plain[:1]), literal(pool), literal(pool), literal(pool))
    rules += [f"(<= (goal a 1{n}{x}) (k{n} {x}))" for n in range(4) for x in VALUES]
    done = [f"(does {role} %)" for role in (*players, "random", "random")]
    rules.append("(<= (next (p ?x)) (does random ?x) (not (true (p 0))) (not (true (p 1))))")
    rule("(next (p ?x))", "(true (p ?x))", *([literal(pool + done)] if seed % 2 else []))
    for _ in range(2):
        rule("(next (q ?x))", literal(done), literal(pool))
    for _ in range(seed % 7):
        rule(f"(sees {pick([*players, '?r'])} ?x)", atom(done + pool).replace(" 0)", " ?x)"), literal(pool + done))
    return "\n".join(rules)


def agree_with_the_listing(text):
    game, listing = GdlGame(text), Listing(text)
    reasoner, states = game._reasoner, {(): game.start()}
    for depth in range(6):
        for play in listing.plays:
            if depth:
                states[play.moves] = game.after(states[play.moves[:-1]], play.moves[-1])
            here = reasoner.at(state := states[play.moves])
            assert set(state) == {fact[1] for fact in play.facts if fact[0] == "true"}
            assert here.terminal == ("terminal" in play.facts)
            assert here.legal == [listing.own(play.facts, "legal", role) for role in listing.roles]
            assert here.goals == {fact for fact in play.facts if fact[0] == "goal"}
        if len(listing.plays) > 40:
            break
        listing.advance()
    return game


KINDS = ["one player", "only goals", "nested goals", "first order", "nested", "common"]


@pytest.mark.parametrize("kind", KINDS)
def test_random_rules_agree_with_the_definition(kind):
    shapes = {
        tuple(len(model.seats) for model, _ in agree_with_the_listing(random_rules(seed, kind)).start().places)
        for seed in range(24)
    }
    assert {"one player": (1,), "only goals": (1, 1)}.get(kind, (2,)) in shapes


@pytest.mark.parametrize("kind", KINDS)
def test_with_helpers_on_demand_and_no_work_kept(kind, monkeypatch):
    monkeypatch.setattr(planning, "HOPELESS", dict.fromkeys(planning.HOPELESS, -1))
    for name in "MOST_KEPT", "_AT_HAND":
        monkeypatch.setattr(introspection, name, 0)
    for seed in range(24, 28):
        agree_with_the_listing(random_rules(seed, kind))


@pytest.mark.parametrize("head", ["terminal", "(legal a 1)", "(sees a 1)", "(next (q 1))", "told"])
def test_one_player_learns_from_what_another_knows(head):
    agree_with_the_listing(f"""(role a) (role b) (role random) (legal a 0) (legal b 0) (legal random 0) (legal random 1)
        (<= {head} (knows b (true (p 1)))) (<= (sees b ?x) (does random ?x)) (<= (sees a 0) (true (q 1)))
        (<= (next (p ?x)) (true (p ?x))) (<= (next (p ?x)) (does random ?x) (not (true (p 0))) (not (true (p 1))))
        (<= (goal a ?x) (knows a (true (p ?x))))
        {"(<= told (true (p 0))) (<= (goal a 2) (knows a told))" if head == "told" else ""}""")


PROBES = {
    "(knows a (true (p 0)))": "K_a p(0)",
    "(knows b doubt)": "K_b ~K_a p(1)",
    "(knows a (knows b (true (q 0))))": "K_a K_b q(0)",
    "(knows doubt)": "C ~K_a p(1)",
    "(knows (true (q 1)))": "C q(1)",
    "(knows b terminal)": "K_b terminal",
}


@pytest.mark.parametrize("seed", range(12))
def test_rules_and_formulas_agree_on_records(seed):
    probes = " ".join(f"(<= (goal b {n}) {literal})" for n, literal in enumerate(PROBES))
    game = GdlGame(f"{random_rules(seed, KINDS[seed % 6])} (<= doubt (not (knows a (true (p 1))))) {probes}")
    record, random = game.record(), Random(seed)
    for _ in range(4):
        if not game.turn(record.state) or not all(legal := game._at(record.state).legal):
            break
        record = record.then(list(map(random.choice, legal)))
        assert record.holds(" & ".join(f"(goal(b, {n}) <-> {each})" for n, each in enumerate(PROBES.values())))


def test_a_model_does_not_depend_on_the_order_or_on_copies_of_its_worlds():
    for random in map(Random, range(200)):
        rows = [(frozenset(random.choice(["", "p"])), random.randrange(4), random.randrange(4)) for _ in range(7)]
        again = random.sample(more := rows + rows[:3] + [(w, a + 4, b + 4) for w, a, b in rows], len(more))
        (model, places), (other, others) = (
            contracted((0, 1), [row[0] for row in each], [[row[n] for row in each] for n in (1, 2)])
            for each in (rows, again)
        )
        assert (model, places) == (other, [others[again.index(row)] for row in rows])


COINS = """(role a) (role b) (role random) (side h) (side t) (player a) (player b)
(<= (legal random ?s) (side ?s)) (<= (legal ?r look) (player ?r))
(<= (legal ?r wait) (player ?r)) (<= (next (up ?s)) (does random ?s))
(<= (sees ?r ?s) (does ?r look) (does random ?s)) (<= (sure ?r) (knows ?r (true (up ?s))))"""
GENERALS = """(role a) (role b) (role random) (init (from a)) (other a b) (other b a) (legal a wait) (legal b wait)
(<= (legal random pass) (true (from ?r))) (legal random lose)
(<= (next (from ?q)) (true (from ?r)) (other ?r ?q) (does random pass))
(<= (next sent) (or (true sent) (does random pass))) (<= (sees ?r note) (true (from ?r)) (does random pass))"""


@pytest.mark.parametrize(
    ("text", "states"),
    [
        (COINS + "(<= (goal a 100) (sure a))", 5),
        (COINS + "(<= (goal ?r 100) (sure ?r))", 9),
        (COINS + "(<= (goal a 100) (knows (sure a)))", 9),
        (COINS + "(<= (legal b cheer) (knows b (sure a)))", 9),
    ],
)
def test_an_endless_game_repeats_its_states(text, states):
    report = gdl.check(GdlGame(text))
    assert (report.reachable_states, report["terminates"]) == (states, False)


def test_messages_that_may_be_lost_never_make_common_knowledge():
    game = GdlGame(GENERALS + "(<= terminal (knows (true sent)))")
    assert game.turn(game.record([["wait", "wait", "pass"]] * 30).state)
    assert gdl.check(game, max_states=30)["terminates"] is None
    first_order = GdlGame(GENERALS + "(<= (goal ?r 100) (knows ?r (true sent)))")
    assert gdl.check(first_order)["terminates"] is False


def test_with_knows_nobody_sees_a_move_unless_the_rules_say_so():
    game = GdlGame("""(role a) (role b) (legal a x) (legal a y) (legal b wait) (<= (next ?m) (does a ?m))
        (<= (goal ?r 100) (knows ?r (true x)))""")
    assert game.record([["x", "wait"]]).holds("goal(a, 100) & ~goal(b, 100) & K_a x & ~K_b x")


def test_a_role_may_be_a_pattern_which_never_stands_for_chance():
    game = GdlGame("""(role (seat 1)) (role b) (role random) (init x) (<= (legal b ?r) (knows ?r (true x)))
        (<= (legal b ?n) (knows (seat ?n) (true x)))""")
    assert game.moves(game.start(), "b") == [("seat", "1"), "1", "b"]


@pytest.mark.parametrize(
    ("rules", "says"),
    [
        ("(<= p (knows a p))", r"circular: \(knows a p\) depends on \(knows a p\)"),
        ("(<= p (not (knows q))) (<= q r) (<= r (knows a p))", "circular: .*, which depends on"),
        ("(<= terminal (knows terminal))", "circular"),
        ("(<= (knows a p) (knows p))", r"cannot conclude knows, since \(knows p\)"),
        ("(knows a b c) (<= terminal (knows a p))", "cannot conclude knows"),
        ("(<= q (does a go)) (<= (next x) (knows a q))", "q depends on does"),
        ("(<= (next x) (knows (does a go)))", "depends on does"),
        ("(<= terminal (knows z p))", "z is no role; the players are a"),
        ("(<= terminal (knows a (knows random p)))", "random is chance"),
        ("(<= terminal (not (knows ?r p)))", r"\?r is unsafe"),
        ("(<= terminal (not (knows a (true ?x))))", r"\?x is unsafe"),
        ("(<= terminal (knows a ?x))", "takes one atom"),
        ("(<= terminal (knows a (not p)))", "takes one atom"),
        ("(<= terminal (knows a x))", r"no rule defines x; for a fluent, write \(true x\)"),
        ("(<= terminal (knows a p p))", "not with 3 arguments"),
        ("(<= (init y) (knows a p))", "init may not depend on true or knows"),
    ],
)
def test_errors_name_the_cause(rules, says):
    with pytest.raises(InputError, match=f"line 2.*\n.*{says}"):
        GdlGame(f"(role a) (role random) (<= p (true x))\n{rules}")


def test_the_limits_hold():
    digits = " ".join(f"(d {n})" for n in range(10))
    game = GdlGame(f"""(role a) (role random) {digits} (legal a wait) (<= (legal random (m ?x ?y)) (d ?x) (d ?y))
        (<= (next (then ?m ?f)) (does random ?m) (true ?f)) (init x) (<= terminal (knows a (true y)))""")
    moves = [["wait", "(m 1 2)"]] * 5
    with library.memory_limit("10MB"), pytest.raises(Refusal, match="following what the players know"):
        game.record(moves)
    with library.time_limit(0.1), pytest.raises(Refusal, match="no answer within"):
        game.record(moves)
    assert "have run out" in repr(gdl.check(game, seconds=0.2))
    assert game.record(moves[:1]).holds("~terminal")


def test_the_example_works_everywhere(kripke):
    record = games.load(path := Path(__file__).parent / "saved/gdl-knows.json")
    assert [record.legal[child] for child in record.agents] == [["yes"], ["yes"], ["no"]]
    assert pickle.loads(pickle.dumps(record.state)) == GdlGame.load("muddy-foreheads").record(record.moves).state
    assert record.view("cas").holds("forehead(ann, muddy)")
    for words in ["knows"], ["draw", "-o", "x.dot"], ["replay", "-o", "x.html"], ["check", "Kw_cas terminal"]:
        assert [kripke(words[0], source, *words[1:]).status for source in (path, "muddy-foreheads")] == [0, 0]
    assert kripke("check", path, "K_ann forehead(ann, muddy)", "--assume", "random", "--expect").status == 0
    assert kripke("simulate", "muddy-foreheads").status == 0
