"""The one door from notebook display methods to `viz`, which loads on first use."""


def bundle(thing: object) -> dict[str, str]:
    """The thing's rich forms, by MIME type."""
    from viz.notebook import notebook_bundle

    return notebook_bundle(thing)


class Displayed:
    """Shows as a picture or table in a notebook."""

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return bundle(self)
