"""The content security policy, as a browser applies it."""

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import HOST

pytestmark = pytest.mark.browser


def test_the_api_docs_can_try_a_call_under_the_policy(visit):
    page = visit("/api/v1/docs/", width=1280)
    page.set_default_timeout(90_000)
    page.locator(".opblock-get .opblock-summary-control").first.click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("content-type: application/json")


def test_a_script_that_got_into_a_page_does_not_run(browser, server):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"http://{HOST}:{server.port}/")
        page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
        assert page.evaluate("window.ran") is None
