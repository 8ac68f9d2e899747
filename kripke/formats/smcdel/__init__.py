"""The input files of SMCDEL 1.3."""
