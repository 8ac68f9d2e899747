"""The private machinery under every model: bit sets, relations and the evaluator. Worlds here are indices."""
