"""Report QGIS and Qt names that the plugin uses and that QGIS 4 or PyQt6 does not define.

`./run check` runs this script in a directory that contains the package `exactforest`. The stubs are installed in a
separate virtual environment, because PyQt6 must not be importable beside the PyQt5 of QGIS 3.
"""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zlib
from collections import defaultdict
from pathlib import Path

REQUIREMENTS_PATH = Path(__file__).resolve().with_name("requirements-qgis4.txt")
CONFIG_PATH = REQUIREMENTS_PATH.parents[1] / "pyproject.toml"
ERROR_CODES = {"attr-defined", "name-defined"}
# Slots that the stubs omit and that PyQt6 resolves at run time through Qt's meta-object system.
DYNAMIC_SLOTS = {"doItemsLayout"}
FLAG_ENUM_SUFFIXES = {"Flags": "Flag", "Filters": "Filter", "Capabilities": "Capability"}

UNRESOLVED_TYPE_PATTERN = re.compile(r"\S+\? has no attribute")
INSTANCE_ATTRIBUTE_PATTERN = re.compile(r'"(\w+)" has no attribute "(\w+)"')
CLASS_ATTRIBUTE_PATTERNS = (
    re.compile(r'"type\[(\w+)\]" has no attribute "(\w+)"'),
    re.compile(r'Name "(\w+)\.(\w+)" is not defined'),
)


class StubIndex:
    """The members and direct subclasses of each top-level class in the stub files, by class name."""

    def __init__(self, stub_paths: list[Path]) -> None:
        self.members: dict[str, set[str]] = defaultdict(set)
        self.subclasses: dict[str, set[str]] = defaultdict(set)
        for stub_path in stub_paths:
            for node in ast.parse(stub_path.read_bytes()).body:
                if isinstance(node, ast.ClassDef):
                    self._add_class(node)

    def _add_class(self, class_node: ast.ClassDef) -> None:
        for base in class_node.bases:
            base_name = ast.unparse(base).rpartition(".")[2]
            if base_name != class_node.name:
                self.subclasses[base_name].add(class_node.name)
        for member in class_node.body:
            match member:
                case (
                    ast.FunctionDef(name=name)
                    | ast.ClassDef(name=name)
                    | ast.AnnAssign(target=ast.Name(id=name))
                    | ast.Assign(targets=[ast.Name(id=name)])
                ):
                    self.members[class_node.name].add(name)

    def has_subclass_member(self, class_name: str, member_name: str) -> bool:
        """Return whether a direct or indirect subclass of `class_name` defines `member_name`."""
        return any(
            member_name in self.members[subclass] or self.has_subclass_member(subclass, member_name)
            for subclass in self.subclasses[class_name]
        )


def is_false_positive(message: str, stubs: StubIndex) -> bool:
    """Return whether the mypy error `message` is about a name that exists at run time."""
    if UNRESOLVED_TYPE_PATTERN.match(message):
        return True  # An alias of a numpy type. numpy is not installed beside the stubs.

    if match := INSTANCE_ATTRIBUTE_PATTERN.match(message):
        class_name, attribute = match.groups()
        if attribute == "__iter__":
            return "__getitem__" in stubs.members[class_name]  # mypy does not model the sequence protocol.
        # SIP returns the most derived class, such as a QgsVectorLayer where the stub declares a QgsMapLayer.
        return attribute in DYNAMIC_SLOTS or stubs.has_subclass_member(class_name, attribute)

    for pattern in CLASS_ATTRIBUTE_PATTERNS:
        if match := pattern.match(message):
            # QGIS, unlike PyQt6, adds the plural alias of a flag enum on import, such as Qgis.LayerFilters.
            class_name, attribute = match.groups()
            is_qgis_class = class_name.startswith(("Qgis", "Qgs"))
            return is_qgis_class and any(
                attribute.endswith(plural) and attribute.removesuffix(plural) + singular in stubs.members[class_name]
                for plural, singular in FLAG_ENUM_SUFFIXES.items()
            )
    return False


def install_stubs() -> Path:
    """Return the virtual environment that contains the stubs, and create it if it is missing."""
    environment_directory = Path(sys.prefix, f"qgis4-stubs-{zlib.crc32(REQUIREMENTS_PATH.read_bytes())}")
    if environment_directory.exists():
        return environment_directory
    with tempfile.TemporaryDirectory(dir=sys.prefix) as temporary_directory:
        staging_directory = Path(temporary_directory, "environment")
        venv.create(staging_directory, symlinks=True)
        pip_command = [sys.executable, "-m", "pip", "--python", staging_directory / "bin" / "python", "install"]
        pip_options = ["--quiet", "--no-deps", "--only-binary=:all:", "--requirement", REQUIREMENTS_PATH]
        subprocess.run([*pip_command, *pip_options], check=True)
        if not environment_directory.exists():  # A concurrent run may have created it.
            shutil.move(staging_directory, environment_directory)
    return environment_directory


def run_mypy(environment_directory: Path) -> list[dict]:
    """Type-check `exactforest` against the packages in `environment_directory`, and return the `ERROR_CODES` errors."""
    command = [
        *(sys.executable, "-m", "mypy", "--package=exactforest", "--output=json"),
        f"--config-file={CONFIG_PATH}",
        f"--python-executable={environment_directory / 'bin' / 'python'}",
        "--cache-dir=.mypy_cache/qgis4",
        "--no-strict-optional",  # Otherwise a missing attribute of `X | None` has the code union-attr.
    ]
    # PYTHONPATH contains QGIS 3, which would shadow the stubs.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    process = subprocess.run(command, env=variables, capture_output=True, text=True)
    if process.returncode not in (0, 1) or (process.returncode == 1 and not process.stdout.strip()):
        raise SystemExit(f"mypy exited with status {process.returncode}:\n{process.stdout}{process.stderr}")
    diagnostics = [json.loads(line) for line in process.stdout.splitlines() if line]
    return [each for each in diagnostics if each["severity"] == "error" and each["code"] in ERROR_CODES]


def main() -> int:
    environment_directory = install_stubs()
    site_packages = Path(sysconfig.get_path("purelib", "venv", vars={"base": str(environment_directory)}))
    stubs = StubIndex(sorted(site_packages.glob("*/*.pyi")))
    candidates = run_mypy(environment_directory)
    errors = [error for error in candidates if not is_false_positive(error["message"], stubs)]
    for error in errors:
        print("{file}:{line}: {message}  [{code}]".format_map(error))
    print(f"QGIS 4 names: {len(errors)} undefined, {len(candidates) - len(errors)} false positives ignored")
    return 1 if errors else 0


if __name__ == "__main__":
    raise SystemExit(main())
