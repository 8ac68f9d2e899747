"""The engines for one deal of small hands: with cards shown in private, or with hands that have slots."""
