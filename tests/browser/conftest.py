from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.support.programs import chromium

DESKTOP = {"viewport": {"width": 1280, "height": 800}}

# Chromium's toolbar pages cost over a second of CPU for each window. The flag replaces Playwright's, hence the rest.
FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning,AimEnabled,"
    "AvoidCorsURLLoaderRestartOnRedirect,OptimizationHints,NetworkTimeServiceQuerying,PreconnectToSearch"
)

# What Chromium logs where a test stops the site just as a page registers its service worker.
NO_WORKER = "An unknown error occurred when fetching the script"

expect.set_options(timeout=20_000)


# Playwright keeps an event loop running, under which Django refuses queries, so it must end with each module.
@pytest.fixture(scope="module")
def browser():
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    at_home = ["--no-proxy-server", "--host-resolver-rules=MAP home.test 127.0.0.1"]  # a name that is not "secure"
    path = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-gpu", *quiet, *at_home, f"--disable-features={FEATURES_OFF}"]
        )


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser of its own. A script error or an unexpected console error fails the test."""
    contexts, errors = [], []

    def open_page(*, expected_errors=(), auto_pass=False, sound=False, **options):
        def note(message):
            if message.type == "error" and not any(word in message.text for word in (NO_WORKER, *expected_errors)):
                errors.append(f"{message.text} {message.location['url']}")

        contexts.append(browser.new_context(**(DESKTOP | options)))
        if not auto_pass:  # its wait before each pass would add minutes to the sessions
            contexts[-1].add_init_script("if (origin !== 'null') localStorage.autoPass ??= 'false'")
        if not sound:  # it takes a tenth of a table's CPU
            contexts[-1].add_init_script("if (origin !== 'null') localStorage.sound ??= 'false'")
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error.stack))
        return page

    yield open_page
    seen = list(errors)
    for context in contexts:
        close(context)
    assert seen == []


def close(context):
    """Chromium may never close a page that is arriving at a new address, so each goes to a blank one first."""
    for page in context.pages:
        while page.url != "about:blank" and not page.is_closed():
            with suppress(Error):  # the page's own navigation got there first
                page.goto("about:blank")
    context.close()
