"""What users are told when something is wrong."""

import warnings


class RamaError(Exception):
    """Bad input or set-up. The message is one line that names the cause, and the file and line where there is one."""


class RamaWarning(UserWarning):
    """Input was skipped or only half understood, or a result deserves caution."""


def warn(message: str) -> None:
    warnings.warn(message, RamaWarning, stacklevel=3)
