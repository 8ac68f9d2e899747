"""Whether a described model is listed."""

from kripke.building.descriptions import fits, is_cheap, listed
from kripke.errors import InputError
from kripke.large.model import BEFORE_LISTING, LargeModel
from kripke.large.stages import Stage
from kripke.model import Model, model_of
from kripke.runtime.limits import if_it_fits
from kripke.symbolic.description import Description

_WIDE = 100  # values of one variable; arithmetic on more is quicker in arrays than in diagrams


def model_for(description: Description) -> Model:
    """For one that is not cheap to list on the face of it. Its law may yet leave few worlds."""
    if fits(description) and max(map(len, description.domains.values()), default=0) > _WIDE:
        with if_it_fits():
            return model_of(listed(description))
    stage, total = Stage(description), None
    with if_it_fits(BEFORE_LISTING):
        total = stage.total
    if total == 0:
        raise InputError("no world satisfies the law")
    if total is None or is_cheap(total, description.observes):
        with if_it_fits():
            return model_of(listed(description))
    if stage.total == 0:
        raise InputError("no world satisfies the law")
    return LargeModel(stage)
