"""The exceptions, and the way from the library's log to `logging`."""

import logging
from typing import Any

from ._table import in_keywords, keyword_of

logger = logging.getLogger("stereoscope")


class Error(Exception):
    """The base of all. `option` is the keyword to change, or None if no one keyword is the remedy."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option


class UsageError(Error, ValueError):
    """Arguments or calls that make no sense, whatever the files hold."""


class KeywordError(UsageError, TypeError):
    """A keyword is unknown, would have no effect, or has a value of the wrong type."""


class TooManyHeldError(UsageError):
    """`most_held` pairs are held already. No pair is lost: drop one, and go on."""


class InputError(Error):
    """Stored frames are missing, damaged, or not what the keywords say."""


class CalibrationError(Error):
    """The calibration cannot be read, or does not fit the frames."""


class RefusedError(CalibrationError):
    """`calibrate` wrote no calibration. `report` says why."""

    report: dict[str, Any]


class CameraError(Error):
    """A camera cannot be found or opened, or refuses a setting."""


class DeviceError(Error):
    """The GPU, its driver or an engine is missing or has failed."""


class OutputError(Error):
    """A file cannot be written."""


_KINDS: dict[str, type[Error]] = {
    "other": Error,
    "usage": UsageError,
    "input": InputError,
    "calibration": CalibrationError,
    "camera": CameraError,
    "device": DeviceError,
    "output": OutputError,
}
_LEVELS = (logging.DEBUG, logging.INFO, logging.WARNING, logging.ERROR)


def from_library(kind: str, message: bytes, option: str) -> Error:
    error = TooManyHeldError if option == "most_held" else _KINDS[kind]
    return error(in_keywords(message.decode(errors="replace")), keyword_of(option) or None)


def log(level: int, line: bytes) -> None:
    if logger.isEnabledFor(_LEVELS[level]):
        logger.log(_LEVELS[level], "%s", in_keywords(line.decode(errors="replace")))
