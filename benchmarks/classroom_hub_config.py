"""The recipe in hub/, with only the system accounts replaced: the benchmark must not create any."""

import json
import secrets
from pathlib import Path

from jupyterhub.auth import Authenticator

c = get_config()  # noqa: F821
load_subconfig(str(Path(__file__).parents[1] / "hub" / "jupyterhub_config.py"))  # noqa: F821


class PasswordsOfThisRun(Authenticator):
    async def authenticate(self, handler, data):
        password = json.loads(Path("passwords.json").read_bytes()).get(data["username"])
        return data["username"] if password and secrets.compare_digest(password, data["password"]) else None


c.JupyterHub.authenticator_class = PasswordsOfThisRun
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = str(Path("home/{username}").absolute())
c.Spawner.args = ["--allow-root"]
