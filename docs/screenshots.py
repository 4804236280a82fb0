"""Remake the pictures in docs/images from a fresh demo: `make screenshots`. It needs Chromium on the PATH."""

import base64
import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.server import Server

IMAGES = Path(__file__).parent / "images"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-proxy-server"]


def device(browser: Browser, address: str, width: int, height: int) -> Page:
    page = browser.new_page(viewport={"width": width, "height": height})
    page.goto(address)
    return page


def save(browser: Browser, name: str, *pictures: bytes) -> None:
    """Side by side, each in a frame."""
    style = "border: 1px solid #8888; border-radius: 14px"
    tags = (f'<img style="{style}" src="data:image/png;base64,{base64.b64encode(one).decode()}">' for one in pictures)
    page = browser.new_page()
    page.set_content(
        f'<div style="display: flex; gap: 20px; width: max-content; align-items: start">{"".join(tags)}</div>'
    )
    page.locator("div").screenshot(path=IMAGES / f"{name}.png", omit_background=True)


def overview(browser: Browser, desk: Page) -> None:
    desk.get_by_role("link", name="Friday Cup").click()
    desk.get_by_role("link", name="Players' links").click()
    phone = device(browser, desk.get_by_role("textbox", name="Ana Reyes").input_value(), 360, 760)
    phone.get_by_text("Pips", exact=True).click()
    phone.get_by_role("radio", name="Ana Reyes", exact=True).check()
    for seat, pips in ((2, "11"), (3, "4"), (4, "6")):
        phone.locator(f"[name=pips_{seat}]").fill(pips)
    phone.locator("[name=points]").fill("17")
    phone.get_by_role("button", name="Add the round").click()
    phone.locator("#report").evaluate("form => form.scrollIntoView()")
    desk.get_by_role("link", name="Public page").click()
    save(browser, "overview", desk.screenshot(), phone.screenshot())


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server({**os.environ, "TRANCA_DATA_DIR": folder, "DATABASE_URL": ""}, "--demo") as server,
        sync_playwright() as playwright,
    ):
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        overview(chromium, device(chromium, server.sign_in, 1040, 760))
