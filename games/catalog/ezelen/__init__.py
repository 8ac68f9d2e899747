"""Ezelen, the Dutch game of passing cards until someone has four of a kind."""
