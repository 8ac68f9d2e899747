"""Counting interchangeable agents instead of naming them."""
