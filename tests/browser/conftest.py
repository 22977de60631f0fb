"""Chromium, and JupyterLab servers on loopback. Screenshots go to pytest's temporary folder."""

import contextlib
import itertools
import json
import os
import secrets
import shutil
import subprocess
import time

import pytest

from courses import BIN

PATIENCE = 120
"""Seconds to wait for anything. A machine may be slow; only a hang should fail."""

# No news, update checks or pop-ups about them.
LAB_OPTIONS = (
    "--no-browser --allow-root --ip=127.0.0.1 --port=0 --LabApp.news_url=None "
    "--LabApp.extension_manager=readonly "
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
)
NO_NEWS = "lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings"


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, f"The browser tests need one of these on PATH: {', '.join(names)}."
    expect.set_options(timeout=PATIENCE * 1000)
    loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=[loopback_only, "--no-proxy-server"]
        )
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium, photograph):
    """Opens a window with no cookies, as another person's would be."""
    with contextlib.ExitStack() as stack:

        def open_page():
            context = stack.enter_context(
                chromium.new_context(viewport={"width": 1400, "height": 900})
            )
            context.set_default_timeout(PATIENCE * 1000)
            page = context.new_page()
            stack.callback(photograph, page, "last")  # shows where a failure left it
            return page

        yield open_page


@pytest.fixture
def photograph(tmp_path):
    numbers = itertools.count(1)
    return lambda page, name: page.screenshot(path=tmp_path / f"{next(numbers):02}-{name}.png")


@pytest.fixture
def jupyter_lab(tmp_path_factory):
    """Runs `jupyter lab` in a folder, as a new user with no settings. Returns its address."""
    with contextlib.ExitStack() as stack:

        def start(folder, nbgrader_config=None):
            home, token = tmp_path_factory.mktemp("home"), secrets.token_hex(16)
            settings = home / ".jupyter"
            (settings / NO_NEWS).parent.mkdir(parents=True)
            (settings / NO_NEWS).write_text('{"fetchNews": "false", "checkForUpdates": false}')
            if nbgrader_config:
                (settings / "nbgrader_config.py").write_text(nbgrader_config)
            environment = {
                "HOME": str(home),
                "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
                "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
                "JUPYTER_TOKEN": token,
            }
            log = stack.enter_context((home / "jupyter.log").open("w"))
            server = subprocess.Popen(
                [BIN / "jupyter-lab", *LAB_OPTIONS.split()],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            stack.callback(server.wait, PATIENCE)
            stack.callback(server.terminate)
            return f"http://127.0.0.1:{_port(server, home)}/lab?token={token}"

        yield start


def _port(server, home):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        log = (home / "jupyter.log").read_text()
        if "Control-C" in log:
            [described] = (home / "runtime").glob("jpserver-*.json")
            return json.loads(described.read_text())["port"]
        time.sleep(0.2)
    pytest.fail(f"JupyterLab did not start:\n{(home / 'jupyter.log').read_text()}")
