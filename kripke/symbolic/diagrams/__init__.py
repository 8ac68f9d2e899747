"""Models as binary decision diagrams, on OxiDD. Importing any of this loads that library."""
