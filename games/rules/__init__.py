"""What any game must say about itself, and what follows from that alone: legal histories and random play."""
