"""The Jupyter server on Binder. postBuild puts this file in place."""

from vpc_widgets.course.folder import DEFAULT_FOLDER
from vpc_widgets.course.lessons import FIRST_LESSON
from vpc_widgets.course.options import COURSE_OPTIONS

c = get_config()  # noqa: F821

for section, values in COURSE_OPTIONS.items():
    c[section].update(values)
c.LabApp.default_url = c.JupyterNotebookApp.default_url = f"/lab/tree/{DEFAULT_FOLDER.name}/{FIRST_LESSON}"

# Binder allows 2 GB at most, and each open lesson has a kernel. A lesson left behind in its tab stays
# connected, so those are stopped too.
c.MappingKernelManager.cull_idle_timeout = 20 * 60
c.MappingKernelManager.cull_interval = 60
c.MappingKernelManager.cull_connected = True
