"""From a model to a picture: which worlds, their labels, their places and their lines; then DOT or TikZ."""
