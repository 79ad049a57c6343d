"""Imports run one way through the package, and heavy libraries load only where they are needed."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

import vpc_widgets

PACKAGE = Path(vpc_widgets.__file__).parent
# From the bottom up. A part may import its own layer and those before it.
LAYERS = [
    {"arguments", "limits", "text", "typed"},
    {"models"},
    {"check"},
    {"tables"},
    {"charts"},
    {"analysis"},
    {"widgets"},
    {"course"},
    {"saved"},
    {"quiz"},
    {"results"},
    {"cli", "commands", "__main__"},
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer}
MODULES = sorted(path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "__init__.py")


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports(path):
    """The full dotted name of all that `path` imports, inside functions too."""
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def libraries_loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split())


def test_every_part_has_a_layer():
    assert {part_of(path) for path in MODULES} <= set(HEIGHT)


def test_no_module_imports_from_a_layer_above_it():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in MODULES
        for name in imports(path)
        # The package's own public names come from every layer, so they count as the top.
        if name.split(".")[0] == PACKAGE.name
        and HEIGHT.get(f"{name}.".split(".")[1], len(LAYERS)) > HEIGHT[part_of(path)]
    ]
    assert upward == []


def test_the_core_needs_only_numpy_and_scipy():
    core = [path for path in MODULES if HEIGHT[part_of(path)] <= HEIGHT["check"]]
    libraries = {name.split(".")[0] for path in core for name in imports(path)}
    assert libraries - sys.stdlib_module_names <= {"numpy", "scipy", PACKAGE.name}


@pytest.mark.parametrize("module", ["vpc_widgets", "vpc_widgets.cli", "vpc_widgets.course.saving"])
def test_what_the_server_imports_is_light(module):
    assert not libraries_loaded_by(f"import {module}") & {"matplotlib", "numpy", "pandas"}


def test_a_live_widget_does_not_import_matplotlib():
    loaded = libraries_loaded_by("import vpc_widgets as vw; vw.widgets.ErrorInVpc()._repr_mimebundle_()")
    assert "bqplot" in loaded
    assert "matplotlib" not in loaded
