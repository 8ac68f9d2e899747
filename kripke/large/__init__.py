"""Models that are too large to list: the choice of engine, and the small explicit parts that people look at."""
