"""`tracker serve` as a process of its own."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from http.cookiejar import CookieJar
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil
import pytest

from tests.conftest import Cli
from tests.web.conftest import Parsed


@contextmanager
def serving(*options):
    """Gives the process, and the links by whose they are. It is killed at the end."""
    command = [sys.executable, "-m", "tracker", "serve", "--port", "0", *options]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server, dict(server.stdout.readline().strip().split(": ") for _ in range(2))
        finally:
            server.kill()


def opening(link):
    opener, site = (
        build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())),
        link.partition("/?")[0],
    )
    opener.open(link).close()

    def send(path, fields=None):
        data = fields and urlencode(list(fields.items(multi=True))).encode()
        with opener.open(site + path, data) as response:
            return Parsed(response.read().decode())

    return send


def test_a_kill_in_mid_evening_loses_nothing_and_the_links_still_work():
    with serving() as (server, links):
        assert list(links) == ["Organiser", "Members"]
        listening = [each.laddr.ip for each in psutil.Process(server.pid).net_connections()]
        assert listening == ["127.0.0.1"]
        send = opening(links["Organiser"])
        form = send("/night").form("/night/start")
        form.update({"players": "Ada\nBo", "buy_in": "20"})
        rebuy = send("/night/start", form).form("/night/rebuy", player="Bo")
        send("/night/rebuy", rebuy)
        server.kill()
        assert urlsplit(links["Organiser"]).query.partition("=")[2] not in server.stderr.read()
    with serving() as (_, again):
        assert urlsplit(again["Members"]).query == urlsplit(links["Members"]).query
        # A phone that never got its answer sends the form again.
        assert "Pool 60" in opening(again["Organiser"])("/night/rebuy", rebuy).words


@pytest.fixture
def webkit():
    missing = pytest.fail if os.environ.get("TRACKER_TEST_BROWSER") == "1" else pytest.skip
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        missing("WebKitWebDriver or Xvfb is not on the PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=env)
            with webdriver.WebKitGTK(service=service) as driver:
                driver.set_window_size(450, 900)
                yield driver
        finally:
            screen.terminate()


def test_the_main_path_works_in_webkit(webkit):
    from selenium.common import WebDriverException
    from selenium.webdriver import Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def find(path):
        # A search fails if its page is left meanwhile.
        wait = WebDriverWait(webkit, 30, 0.05, ignored_exceptions=[WebDriverException])
        return wait.until(lambda driver: driver.find_element("xpath", path), path)

    with serving() as (_, links):
        webkit.get(links["Organiser"])
        find("//nav/a[contains(., 'Tonight')]").click()
        for name, typed in {
            "players": f"Ada{Keys.ENTER}Bo",
            "buy_in": "20",
            "split": "100",
        }.items():
            find(f"//*[@name='{name}']").send_keys(typed)
        find("//button[.='Start the night']").click()
        find("//button[@aria-label='Rebuy: Bo']").click()
        find("//dd[.='60']")
        Cli("tracker.db")("night", "rebuy", "Ada")
        find("//dd[.='80']")
        find("//summary[@aria-label='Out: Bo']").click()
        find("//details[@open]//button[.='Ada']").click()
        find("//a[.='Finish the night']").click()
        find("//button[.='Finish the night']").click()
        find("//pre[contains(., 'Ada')]")
        find("//button[.='Paid']").click()
        find("//p[.='Nothing is owed for this night.']")
    assert Cli("tracker.db").by_player("winnings", "standings") == {"Ada": "40", "Bo": "-40"}
