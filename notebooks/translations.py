"""The exercises of the course that ask for a translation. They are here because each states its solution."""

from kripke.exercises import equivalent

bob_about_ann = equivalent("K_bob Kw_ann heads & ~Kw_bob heads")
mistaken = equivalent("B_a p & B_b ~B_a p", "KD45")
mere_belief = equivalent("B_a p & ~K_a p & M_a K_b p", "S5+KD45")
