"""Formulas as circuits and decision diagrams, which stand for worlds without listing them."""
