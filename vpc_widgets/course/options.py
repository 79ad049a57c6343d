"""The options of the Jupyter server wherever the course is served: at home, on Binder or on a hub."""

from pathlib import Path
from typing import Any

from .lessons import FIRST_LESSON

# Values by the name of a Jupyter class, and then by the name of its option.
Options = dict[str, dict[str, Any]]

LAB_PAGE = f"/lab/tree/{FIRST_LESSON}"
APP_PAGE = f"/voila/render/{FIRST_LESSON}"

COURSE_OPTIONS: Options = {
    # The course's own defaults, and no request to the outside. The tab's busy icon is off among them:
    # swapping it twice for each move of a slider delays the plot.
    "LabApp": {
        "app_settings_dir": str(Path(__file__).with_name("lab_settings")),
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        "extension_manager": "readonly",
        "news_url": None,
    },
    "LanguageServerManager": {"autodetect": False},  # the search starts other programs, to no use here
    "ServerApp": {"kernel_websocket_connection_class": "vpc_widgets.course.connection.PromptConnection"},
    "VoilaConfiguration": {
        "template": "vpc-course",
        "allow_template_override": "NO",
        # Voilà would hand out the folder's pictures, such as a learner's saved VPC, without the token.
        "file_denylist": [".*"],
    },
    "VoilaExporter": {"preprocessors": ["vpc_widgets.course.no_code.NoCode"]},
}


def folder_options(folder: Path) -> Options:
    """For a server that serves one learner's course folder, on a machine that others may use."""
    return {
        "ContentsManager": {"preferred_dir": folder},
        "MappingKernelManager": {"transport_encryption": "auto"},  # or other accounts could listen in
        "ServerApp": {"root_dir": folder},
    }


def as_arguments(*all_options: Options) -> list[str]:
    """Given on the command line, options win over the user's configuration files."""
    return [
        f"--{section}.{name}={item}"
        for options in all_options
        for section, values in options.items()
        for name, value in values.items()
        for item in (value if isinstance(value, list) else [value])
    ]
