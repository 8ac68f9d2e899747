"""Users' worlds, relations, laws and actions become structures."""
