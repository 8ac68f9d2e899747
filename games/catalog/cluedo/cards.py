"""The cards of Cluedo, and the names that they have on the box."""

GROUPS = {
    "suspect": ["scarlet", "mustard", "white", "green", "peacock", "plum"],
    "weapon": ["candlestick", "knife", "pipe", "revolver", "rope", "wrench"],
    "room": ["kitchen", "ballroom", "conservatory", "dining", "billiard", "library", "lounge", "hall", "study"],
}
CARDS = [card for group in GROUPS.values() for card in group]

_TITLES = {
    "scarlet": "miss ms",
    "mustard": "colonel col",
    "white": "mrs chef",
    "green": "reverend rev mr mayor",
    "peacock": "mrs solicitor",
    "plum": "professor prof",
}
_OTHER_NAMES = {
    "scarlet": ["scarlett", "miss scarlett"],
    "white": ["orchid", "dr orchid", "dr. orchid", "doctor orchid"],  # who takes her place in newer boxes
    "candlestick": ["candle stick"],
    "knife": ["dagger"],
    "pipe": ["lead pipe", "lead piping", "leadpipe"],
    "revolver": ["gun", "pistol"],
    "wrench": ["spanner", "monkey wrench"],
    "ballroom": ["ball room"],
    "dining": ["dining room", "diningroom"],
    "billiard": ["billiard room", "billiards", "billiards room"],
}
ALIASES = {name: card for card, names in _OTHER_NAMES.items() for name in names} | {
    f"{title}{dot} {card}": card for card, titles in _TITLES.items() for title in titles.split() for dot in ("", ".")
}
