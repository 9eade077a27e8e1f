class TreemillError(Exception):
    """A failure with a message for the user: what is wrong, where, and what to do."""


class UsageError(TreemillError):
    """An argument, the config or the output folder is wrong. Nothing has been written."""


class MissingExtraError(TreemillError, ImportError):
    """A library is not installed. The message has the command that installs it."""


class TreemillWarning(UserWarning):
    """Something that a mining run warned of."""
