"""Headless browsers that reach no network, for the report's tests, its benchmark and its picture."""

import os
import shutil

from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,  # no DNS over HTTPS either
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "security.fileuri.strict_origin_policy": True,  # as users have it; geckodriver would turn it off
    "browser.download.folderList": 2,  # the folder that is named
    "browser.download.alwaysOpenPanel": False,
}


def _find(*names):
    return next(filter(None, map(shutil.which, names)), None)


PROGRAMS = {  # the browser and its driver
    "chromium": (_find("chromium", "chromium-browser", "google-chrome"), _find("chromedriver")),
    "firefox": (_find("firefox-esr", "firefox"), _find("geckodriver")),
}


def chromium(width=1400, height=860, downloads=""):
    options = webdriver.ChromeOptions()
    options.binary_location, driver = PROGRAMS["chromium"]
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    preferences = {"download.default_directory": str(downloads)}
    preferences["profile.default_content_setting_values.automatic_downloads"] = 1
    options.add_experimental_option("prefs", preferences)
    for flag in CHROMIUM_FLAGS + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    browser = webdriver.Chrome(options, webdriver.ChromeService(driver))
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    return browser


def firefox(width=1400, height=950, downloads=""):
    options = webdriver.FirefoxOptions()
    options.binary_location, driver = PROGRAMS["firefox"]
    for flag in ("--headless", f"--width={width}", f"--height={height}"):
        options.add_argument(flag)
    for name, value in {**FIREFOX_PREFERENCES, "browser.download.dir": str(downloads)}.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


def wait_until(browser, condition):
    return WebDriverWait(browser, 30, 0.01).until(lambda _: condition())


def show_report(browser, path):
    browser.get(path.as_uri())
    wait_for_start_up(browser)


def wait_for_start_up(browser, condition="true"):
    """Asked in one script, since a page may load anew meanwhile. A script cut off by that fails, or gives None."""
    script = f"return document.getElementById('tally')?.textContent && {condition}"
    WebDriverWait(browser, 30, 0.01, [WebDriverException]).until(lambda _: browser.execute_script(script))
