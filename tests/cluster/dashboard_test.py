"""The dashboard of real jobs, in headless Chromium."""

import datetime
import os
import shutil
import unittest
import zoneinfo

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from real_cluster import PROGRAMS, wait_until
from real_web import HOSTILE, WebTest


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1360,900",
                 "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class Dashboard(WebTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_browser()
        cls.addClassCleanup(cls.browser.quit)

    def open(self, link):
        self.browser.get("about:blank")
        self.browser.get_log("browser")
        self.browser.get(link)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector)

    def await_text(self, selector, words=""):
        return wait_until(lambda: next((text for text in self.texts(selector) if words in text), None),
                          f"{words!r} in {selector}")

    def click(self, selector):
        wait_until(lambda: self.texts(selector + ":not(:disabled)"), selector)
        self.browser.find_element(By.CSS_SELECTOR, selector).click()

    def assert_page_is_sound(self):
        """No error, nothing that the policy has blocked, no request to another host, and no number gone wrong."""
        self.assertEqual(self.browser.get_log("browser"), [])
        origins = self.browser.execute_script(
            "return performance.getEntriesByType('resource').map((each) => new URL(each.name).origin)")
        self.assertEqual(set(origins), {f"http://127.0.0.1:{self.port}"})
        self.assertNotRegex(self.browser.find_element(By.ID, "app").get_attribute("outerHTML"),
                            "NaN|undefined|Infinity|null")

    def test_a_running_job_moves_shows_its_laggard_as_text_and_is_canceled_after_a_question(self):
        job = self.start_local_job("--hostile-names", "--time-zone", "Asia/Kathmandu")
        self.open(self.link)
        for moving in ("[data-label=Read] .note", "[data-label=Watermark] .value"):
            seen = set()
            wait_until(lambda: seen.update(self.texts(moving)) or len(seen) >= 3, moving + " to move")
        self.assertEqual(self.await_text("#alignment .laggard .name"), "feed 1" + HOSTILE)
        self.assertRegex(self.await_text("#alignment .laggard .state"), r"(1h|59m \d+s) behind")
        self.assertEqual(len(self.texts("#alignment .lane")), 4)
        self.assertIn("measure" + HOSTILE, self.texts("#graph .name"))
        self.assertIn("seen" + HOSTILE, self.texts("#operators .name"))
        self.assertEqual(self.texts("#app img, #app script"), [])
        self.await_text("#disorder .marker", "delay 1s")
        started = datetime.datetime.fromtimestamp(self.get(self.job)["start-time"] // 1000,
                                                  zoneinfo.ZoneInfo("Asia/Kathmandu"))
        self.assertIn(f"started {started:%F %T}", self.texts(".facts span"))

        self.click("#savepoint")
        self.await_text("#findings", "The savepoint is complete")
        self.click("#cancel")
        self.click("#keep-running")
        wait_until(lambda: not self.texts("dialog"), "the question to go")
        self.assertEqual(self.get(self.job + "/status"), {"status": "RUNNING"})
        self.click("#cancel")
        self.click("#confirm-cancel")
        self.await_text("h1 .pill", "Canceled")
        self.assertIn("canceled", self.finish(job, 1)[1])
        self.assertEqual(self.texts("#contact"), ["Ended"])
        self.assert_page_is_sound()

    def test_a_cluster_lists_its_jobs_and_one_that_fails_says_why(self):
        self.start_cluster_job("--silent")
        self.start_cluster_job("--splits", 200, "--fail", "fail", "--hostile-names", "--time-zone", "UTC-8")
        self.open(self.link)
        self.await_text("#task-managers td", "2 of 4")
        self.click("#jobs tr:last-child a")
        self.await_text("[data-label=Watermark]", "none yet")
        self.await_text("#findings .cause")
        self.assert_page_is_sound()

        self.click("nav .brand")
        self.click("#jobs tr:first-child a")
        wait_until(lambda: len(self.texts("#alignment .lane")) == 200, "every split")
        self.await_text("#alignment .lane:first-child.laggard", "feed 1")
        (self.work / "fail").touch()
        self.await_text("h1 .pill", "Failed")
        self.await_text("#failures pre", "told to fail <img src=x")
        self.assertEqual(self.texts("#app img, #cancel"), [])
        self.assert_page_is_sound()

    def test_a_lost_connection_and_a_refused_token_are_told_apart(self):
        self.start_job_manager()
        self.use_link_of(self.job_manager)
        self.open(self.link + "#/jobs/0")
        self.await_text("h1", "No such job")
        self.stop_cleanly(self.job_manager)
        self.await_text("#trouble", "The connection is lost")
        self.web_port = self.port
        self.start_job_manager()
        self.await_text("#trouble", "The token was refused")
        self.browser.refresh()
        self.await_text("h1", "This page needs its token")

    def test_the_live_example_has_disorder_and_a_lagging_split(self):
        self.start_local_job(program=PROGRAMS / "live_orders")
        self.open(self.link)
        self.await_text("#alignment .laggard", "s behind")
        self.await_text("#disorder .marker", "delay 3s")
        self.assertEqual(len(self.texts("#alignment .lane")), 6)
        self.assert_page_is_sound()


if __name__ == "__main__":
    unittest.main()
