"""Real Firefox and WebKit, through selenium."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from selenium import webdriver
from selenium.webdriver.webkitgtk.service import Service as WebKitService

from tienlen_site.runtime import executables

from .programs import missing


def installed(program, package):
    return shutil.which(program) or missing(f"No {program}. Install it (apt-get install {package}).")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox") or installed("firefox-esr", "firefox-esr")
    options.add_argument("-headless")
    options.set_preference("network.proxy.type", 0)
    driver = shutil.which("geckodriver") or executables.from_conda_forge("geckodriver", "geckodriver")
    with webdriver.Firefox(options, webdriver.FirefoxService(str(driver))) as browser:
        yield browser


@contextmanager
def webkit():
    """It has no headless mode, so it gets a screen of its own."""
    driver = installed("WebKitWebDriver", "webkit2gtk-driver")
    command = [installed("Xvfb", "xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
            env |= {"DISPLAY": f":{screen.stdout.readline().strip()}", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), WebKitService(driver, env=env)) as browser:
                yield browser
        finally:
            screen.terminate()
