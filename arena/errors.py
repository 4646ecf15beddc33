"""The error for a run that cannot go on or cannot be read. Bad input raises `InputError`."""


class RunError(RuntimeError):
    """A run failed, or its files are damaged. Whatever was stored is still there."""
