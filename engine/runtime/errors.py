"""The exceptions of the public API. Runs on Python 3.9."""

from .redaction import redact_text


class UserError(Exception):
    """An error that the user can correct. The message names the layer, the cause and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(redact_text(message))


class Cancelled(Exception):  # noqa: N818 - cancellation is not an error
    """The user cancelled the job."""
