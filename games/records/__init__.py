"""Records of games, and what they show: timelines and the knowledge panel."""
