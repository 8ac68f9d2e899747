"""Kwartet, also known as Happy Families."""
