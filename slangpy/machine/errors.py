"""How a run fails."""


class RunError(ValueError):
    """A shader cannot be run as asked: a value does not fit, or a loop does not end."""
