"""The Crew: a cooperative game of tricks, in which given players must win given cards."""
