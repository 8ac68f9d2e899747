"""kripke explore: its server, and the page on which a model is asked and edited."""
