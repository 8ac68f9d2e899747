"""How work runs: limits on memory and time, progress, cancelling, workers, and loading on first use."""
