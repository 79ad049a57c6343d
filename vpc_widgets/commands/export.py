"""`vpc-widgets export`: the course as static web pages."""

import argparse
from pathlib import Path
from typing import Any


def add_export(commands: Any) -> None:
    parser = commands.add_parser(
        "export",
        help="write the course as web pages, to read or print",
        description="Write the lessons as HTML files with still pictures. They need no server or network.",
    )
    parser.add_argument("folder", type=Path, help="where the pages go; it is made if need be")
    parser.set_defaults(run=_export)


def _export(arguments: argparse.Namespace) -> None:
    # Importing nbconvert takes time that other commands need not wait for.
    from vpc_widgets.course.static import export_course

    first, *_, whole = export_course(arguments.folder.expanduser())
    print(f"To read the course, open {first}\nTo print all of it, open {whole}")
