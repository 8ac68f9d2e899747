"""How work runs: limits on memory and time, progress, workers, and loading on first use."""
