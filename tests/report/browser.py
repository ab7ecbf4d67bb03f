"""Headless Chromium, for the report's tests, its benchmark and its picture."""

import os
import shutil

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

PROGRAM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
DRIVER = shutil.which("chromedriver")
FLAGS = "headless disable-gpu disable-quic disable-background-networking disable-component-update disable-sync"


def chromium(width=1400, height=860):
    options = webdriver.ChromeOptions()
    options.binary_location = PROGRAM
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in FLAGS.split():
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    browser = webdriver.Chrome(options, webdriver.ChromeService(DRIVER))
    size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    return browser


def wait_until(browser, condition):
    WebDriverWait(browser, 60, 0.01).until(lambda _: condition())


def show_report(browser, path):
    browser.get(path.as_uri())
    wait_for_start_up(browser)


def wait_for_start_up(browser):
    wait_until(browser, lambda: browser.find_element("id", "tally").text)
