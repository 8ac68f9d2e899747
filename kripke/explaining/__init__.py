"""Why a formula holds: reasons, chains of worlds, conditions, and formulas that tell two models apart."""
