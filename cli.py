"""The `exactforest` command. Python 3.9 must be able to parse this module, in order to reach the version check."""

import argparse
import atexit
import gc
import io
import os
import sys
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from .engine import VERSION
from .engine.runtime import requirements

if requirements.is_python_outdated():  # The imports below would fail with an obscure error.
    raise SystemExit("Error: " + " ".join(requirements.describe_unmet_requirements()))

from . import api
from .engine.runtime.errors import UserError
from .engine.runtime.feedback import Feedback
from .engine.runtime.redaction import redact_text
from .engine.settings.options import ELEMENT_TYPES, REQUIRED, Option, OptionType
from .engine.tasks import TASKS

_EXIT_USER_ERROR = 1
_EXIT_INTERRUPTED = 130  # 128 + SIGINT, as in shells.
_GC_ALLOCATION_THRESHOLD = 200_000
_PROGRESS_BAR_WIDTH = 30
_STATUS_LINE_WIDTH = 79
_NUMERIC_CONVERTERS = {
    OptionType.INTEGER: int,
    OptionType.NUMBER: float,
    OptionType.NUMBERS: float,
    OptionType.EXTENT: float,
}
# Any other option is shown as FILE.
_METAVARS: dict[OptionType, str | tuple[str, ...]] = {
    OptionType.TEXT: "TEXT",
    OptionType.TEXTS: "NAME",
    OptionType.FIELD: "NAME",
    OptionType.FIELDS: "NAME",
    OptionType.INTEGER: "N",
    OptionType.NUMBER: "X",
    OptionType.NUMBERS: "X",
    OptionType.RASTER: "RASTER",
    OptionType.RASTERS: "RASTER",
    OptionType.DIRECTORY: "DIR",
    OptionType.OUTPUT_DIRECTORY: "DIR",
    OptionType.CRS: "CRS",
    OptionType.EXTENT: ("WEST", "SOUTH", "EAST", "NORTH"),
}


class _TerminalFeedback(Feedback):
    """Prints messages to standard output, and warnings and a progress bar to standard error."""

    def __init__(self, options: Mapping[str, Option]) -> None:
        super().__init__()
        self._flags_by_label = {option.label: _format_flag(name) for name, option in options.items()}

    def say(self, text: str, warning: bool) -> None:
        self.clear_progress_bar()
        text = self.append_option_flags(text)
        stream = sys.stderr if warning else sys.stdout
        try:
            print(f"Warning: {text}" if warning else text, file=stream, flush=True)
        except OSError:  # A closed pipe or a full log file must not abort the job.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())

    def show(self, stage: str, fraction: float) -> None:
        bar = "#" * round(_PROGRESS_BAR_WIDTH * fraction)
        self._print_status_line(f"[{bar:<{_PROGRESS_BAR_WIDTH}}] {fraction:4.0%} {stage}")

    def clear_progress_bar(self) -> None:
        self._print_status_line("")

    def append_option_flags(self, text: str) -> str:
        """Append the command-line flag of each option that `text` names only by its label in QGIS."""
        flags = [flag for label, flag in self._flags_by_label.items() if f"“{label}”" in text and flag not in text]
        return f"{text} [{', '.join(flags)}]" if flags else text

    def _print_status_line(self, text: str) -> None:
        if sys.stderr.isatty():
            line = text[:_STATUS_LINE_WIDTH].ljust(_STATUS_LINE_WIDTH)
            print(f"\r{line}\r", end="", file=sys.stderr, flush=True)


class _RedactingParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(redact_text(message))


def _format_flag(option_name: str) -> str:
    return "--" + option_name.replace("_", "-")


def _format_help(option: Option) -> str:
    text = option.help.replace("%", "%%")  # argparse applies %-formatting to help texts.
    if option.methods:
        text += f" For {', '.join(option.methods)}."
    if option.kind is not OptionType.FLAG and option.default not in (REQUIRED, None, (), ""):
        default_values = option.default if isinstance(option.default, tuple) else (option.default,)
        text += f" Default: {' '.join(map(str, default_values))}."
    return text


def _build_argument_spec(option: Option) -> dict[str, Any]:
    """Return the keyword arguments of `add_argument` for `option`."""
    if option.kind is OptionType.FLAG:
        return {"help": _format_help(option), "action": "store_true"}
    spec: dict[str, Any] = {
        "help": _format_help(option),
        "type": _NUMERIC_CONVERTERS.get(option.kind),
        "required": option.default is REQUIRED,
    }
    if option.choices:
        spec["choices"] = option.choices
    else:
        spec["metavar"] = _METAVARS.get(option.kind, "FILE")
    if option.kind in ELEMENT_TYPES:
        spec.update(nargs="+", action="extend")
    elif option.kind is OptionType.EXTENT:
        spec["nargs"] = 4
    return spec


def _build_parser() -> argparse.ArgumentParser:
    parser = _RedactingParser(prog="exactforest", description="Maps that honour every observation.")
    parser.add_argument("--version", action="version", version=f"exactforest {VERSION}")
    subparsers = parser.add_subparsers(dest="task", required=True, metavar="COMMAND")
    for task in TASKS.values():
        # Omitted options are suppressed, so that an update can inherit them from the previous run.
        subparser = subparsers.add_parser(
            task.name, help=task.label, description=task.help, argument_default=argparse.SUPPRESS, allow_abbrev=False
        )
        main_group = subparser.add_argument_group("main")
        advanced_group = subparser.add_argument_group("advanced")
        for name, option in task.settings_class.get_options().items():
            group = advanced_group if option.is_advanced else main_group
            group.add_argument(_format_flag(name), **_build_argument_spec(option))
    return parser


def _reduce_garbage_collection() -> None:
    """Collect rarely. SciPy creates so many long-lived objects that scanning them takes 10% of a short run."""
    gc.set_threshold(_GC_ALLOCATION_THRESHOLD)
    atexit.register(gc.freeze)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, or else in `sys.argv`, and return its exit status."""
    if argv is None:  # A caller that passes `argv` shares the process, and keeps its own collector settings.
        _reduce_garbage_collection()
    os.environ["PROJ_NETWORK"] = "OFF"  # Datum shifts, and so the map, must not depend on a network connection.
    warnings.filterwarnings("ignore", "Neither .*UseExceptions")  # GDAL 3.8 overlooks that they are set per thread.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Redirected on Windows, its code page may lack "×".

    options = vars(_build_parser().parse_args(argv))
    task_name = options.pop("task")
    feedback = _TerminalFeedback(TASKS[task_name].settings_class.get_options())
    try:
        api.run_task(task_name, feedback=feedback, **options)
    except UserError as error:
        feedback.clear_progress_bar()
        print(f"Error: {feedback.append_option_flags(str(error))}", file=sys.stderr)
        return _EXIT_USER_ERROR
    except KeyboardInterrupt:
        feedback.info("Cancelled.")
        return _EXIT_INTERRUPTED
    feedback.clear_progress_bar()
    return 0
