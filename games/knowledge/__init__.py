"""What players know: the engines, the contract that they keep, and the planner that chooses among them.

Start with `contract.py` and `planner.py`. No module here knows any particular game.
"""
