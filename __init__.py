"""Exact Forest: class maps that honour every observation."""

import sys
from typing import Any


def classFactory(iface: Any) -> Any:  # noqa: N802 - QGIS calls it by this name
    _unload_stale_modules()
    from .plugin.plugin import ExactForestPlugin

    return ExactForestPlugin(iface)


def _unload_stale_modules() -> None:
    """Remove from `sys.modules` the submodules that remain from a previous load of the plugin.

    QGIS unloads only the modules that an import statement named. The others would keep references to old classes.
    """
    for module_name in sorted(sys.modules):  # Sorting puts each package before its submodules.
        parent_name, _, child_name = module_name.rpartition(".")
        if module_name.startswith(f"{__name__}.") and not hasattr(sys.modules.get(parent_name), child_name):
            del sys.modules[module_name]
