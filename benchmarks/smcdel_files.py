"""Four families of SMCDEL files. Each function gives the text of one, and the answers to its queries."""

from itertools import combinations


def joined(word, parts):
    return f"{word}({','.join(map(str, parts))})"


def written(variables, law, observes, *queries):
    sights = "".join(f" a{agent}: {','.join(map(str, seen))}\n" for agent, seen in observes.items())
    return f"VARS {','.join(map(str, variables))}\nLAW {law}\nOBS\n{sights}" + "\n".join(queries) + "\n"


def muddy(size):
    """All the children are muddy, and know it after the last round."""
    children = list(range(1, size + 1))
    silence = joined("AND", (f"~(a{child} knows whether {child})" for child in children))
    rounds = [f"[! {joined('OR', children)}]", *[f"[! {silence}]"] * (size - 2), f"<! {silence}>"]
    end = joined("AND", (f"(a{child} knows that {child})" for child in children))
    observes = {child: children[: child - 1] + children[child:] for child in children}
    return written(children, "Top", observes, f"TRUE? {{{str(children)[1:-1]}}}", *rounds, end), [True]


def dining(size):
    """The first cryptographer learns whether a diner paid, but not who. Variable 0 is for the agency."""
    payers = range(size + 1)
    coins = {pair: size + 1 + number for number, pair in enumerate(combinations(payers[1:], 2))}
    observes = {diner: [diner, *(coins[pair] for pair in coins if diner in pair)] for diner in payers[1:]}
    one_payer = joined("AND", [joined("OR", payers), *(f"~({a}&{b})" for a, b in combinations(payers, 2))])
    parity = joined("XOR", (joined("XOR", seen) for seen in observes.values()))
    no_diner = f"(a1 knows that {joined('AND', (f'~{diner}' for diner in payers[1:]))})"
    another = [f"(a1 knows that {joined('OR', payers[2:])})", *(f"~(a1 knows that {diner})" for diner in payers[2:])]
    query = f"VALID? [?! {parity}] (~1 -> {joined('OR', [no_diner, joined('AND', another)])})"
    return written([*payers, *coins.values()], one_payer, observes, query), [True]


def drinking(size):
    """The logicians say one by one that they do not know whether all want a drink, until the last does."""
    guests = list(range(1, size + 1))
    everybody = joined("AND", guests)
    doubts = [f"~(a{guest} knows whether {everybody})" for guest in guests]
    talk = "\n".join(f"[! {doubt}]" for doubt in doubts[:-1]) + f" (a{size} knows that {everybody})"
    query = f"TRUE? {{{str(guests)[1:-1]}}} {joined('AND', [*doubts, f'({talk})'])}"
    return written(guests, "Top", {guest: [guest] for guest in guests}, query), [True]


def deal(size):
    """Four hands of equal size. Each card has a variable for each holder, and then the bits of a running count."""
    hand, width = size // 4, (size // 4).bit_length()
    holders = [[card * (4 + width) + player for player in range(4)] for card in range(size)]
    counts = [[row[-1] + 1 + bit for bit in range(width)] for row in holders]

    def has_a_full_hand(player):
        first = [holders[0][player], *["Bot"] * (width - 1)]
        so_far = joined("AND", (f"({bit} iff {value})" for bit, value in zip(counts[0], first, strict=True)))
        for before, after, row in zip(counts, counts[1:], holders[1:], strict=False):
            carries = [joined("AND", [row[player], *before[:bit]]) for bit in range(width + 1)]
            sums = [f"({after[bit]} iff XOR({before[bit]},{carries[bit]}))" for bit in range(width)]
            so_far = f"(Exists {str(before)[1:-1]} {joined('AND', [so_far, *sums, f'~{carries[-1]}'])})"
        full = [bit if hand >> place & 1 else f"~{bit}" for place, bit in enumerate(counts[-1])]
        return f"(Exists {str(counts[-1])[1:-1]} {joined('AND', [so_far, *full])})"

    law = joined("AND", [*(joined("ONEOF", row) for row in holders), *map(has_a_full_hand, range(4))])
    aces, mine, yours = joined("AND", (row[2] for row in holders[:4])), holders[0][0], holders[1][1]
    observes = {player + 1: [row[player] for row in holders] for player in range(4)}
    queries = [
        f"VALID? a1 knows that ~(a2 knows whether {aces})",
        f"VALID? {mine} -> a1 knows that a2 knows that ~{aces}",
        f"VALID? ({mine} & {yours}) -> a1 knows that ~(a2 knows that {mine})",
    ]
    return written(range(counts[-1][-1] + 1), law, observes, *queries), [False, False, True]
