import shutil

import pytest

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not program:
        pytest.skip("needs Chromium or Chrome on the path")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu", "--disable-quic"]
        )
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """`visit(path)` opens a page. Fails on an error in it, or if it asks for anything else."""
    tabs, problems = [], []

    def open_page(path, phone=False):
        tabs.append(tab := browser.new_page(offline=True, **(PHONE if phone else {})))
        allowed = path.as_uri(), "data:"
        tab.on("request", lambda r: r.url.startswith(allowed) or problems.append(r.url))
        tab.on("console", lambda said: said.type == "error" and problems.append(said.text))
        tab.on("pageerror", lambda error: problems.append(error))
        tab.goto(path.as_uri())
        return tab

    yield open_page
    for tab in tabs:
        tab.close()
    assert not problems
