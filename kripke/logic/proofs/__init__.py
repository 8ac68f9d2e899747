"""Hilbert proofs: reading and checking those of students, and finding them."""
