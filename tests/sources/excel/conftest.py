import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def libreoffice(absent, tmp_path_factory):
    """Call with a format, such as "ods", and some files in one folder: saves each of them there in that format."""
    if not shutil.which("soffice"):
        absent("LibreOffice", "sudo apt-get install libreoffice-calc")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(form, *paths):
        command = ["soffice", profile, "--headless", "--convert-to", form, *paths]
        subprocess.run(command, cwd=paths[0].parent, check=True, capture_output=True)

    return convert
