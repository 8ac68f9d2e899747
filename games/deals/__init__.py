"""Dealt cards as a Kripke model, reduced by the symmetry that each formula leaves."""
