"""`/metrics`, as Prometheus' own checker and a user's queries see it."""

import collections
import json
import pathlib
import re
import shutil
import subprocess
import unittest

from real_cluster import PROGRAMS, wait_until
from real_web import HOSTILE, WebTest

PROMTOOL = shutil.which("promtool") or PROGRAMS.parent / "promtool" / "promtool"
MANUAL = pathlib.Path(__file__).parents[2] / "docs" / "dashboard.md"


def samples_in(text):
    """For each name, its samples as labels and a value."""
    samples = collections.defaultdict(list)
    for name, labels, value in re.findall(r"^(\w+)(?:{(.*)})? (\S+)$", text, re.MULTILINE):
        pairs = re.findall(r'(\w+)=("(?:[^"\\]|\\.)*")', labels)
        samples[name].append(({label: json.loads(quoted) for label, quoted in pairs}, float(value)))
    return samples


class Metrics(WebTest):
    def scrape_when_all_is_measured(self):
        def scrape():
            text = self.send("/metrics").text
            samples = samples_in(text)
            is_whole = (len(samples["flow_split_watermark_seconds"]) == 6 and samples["flow_last_checkpoint_bytes"]
                        and all(value >= 100 for _, value in samples["flow_split_records_total"])
                        and len(samples["flow_user_total"]) == 2)
            return is_whole and text
        return wait_until(scrape, "metrics")

    def setUp(self):
        super().setUp()
        self.client = self.start_cluster_job("-p", 2, "--splits", 6, "--hostile-names", "--checkpoint-interval", "50ms")
        self.text = self.scrape_when_all_is_measured()

    def test_promtool_accepts_them_and_the_manual_lists_them_whatever_the_names_hold(self):
        self.assertTrue(pathlib.Path(PROMTOOL).exists(), "there is no promtool: tools/test unpacks it")
        checked = subprocess.run([PROMTOOL, "check", "metrics"], input=self.text, capture_output=True, text=True)
        self.assertEqual((checked.returncode, checked.stdout + checked.stderr), (0, ""))
        series = [line.rpartition(" ")[0] for line in self.text.splitlines() if not line.startswith("#")]
        self.assertEqual(len(series), len(set(series)))
        self.assertNotIn("private-key", self.text)
        self.assertEqual(set(re.findall(r"# TYPE (\w+)", self.text)),
                         set(re.findall(r"`(flow_\w+)`", MANUAL.read_text())))

    def test_they_show_the_lagging_split_the_disorder_and_the_jobs_own_metrics_until_it_ends(self):
        samples = samples_in(self.text)
        labels, lag = max(samples["flow_split_watermark_lag_seconds"], key=lambda sample: sample[1])
        self.assertEqual((labels["job_name"], labels["operator"], labels["split"]),
                         ("lagging_job", "feeds", "feed 1" + HOSTILE))
        self.assertAlmostEqual(lag, 3600, delta=60)
        [(_, skew)] = samples["flow_watermark_skew_seconds"]
        self.assertAlmostEqual(skew, 3600, delta=60)

        within = collections.Counter()
        for labels, records in samples["flow_disorder_seconds_bucket"]:
            within[labels["le"]] += records
        self.assertAlmostEqual(within["0"] / within["+Inf"], 0.75, delta=0.03)
        self.assertEqual((within["0.25"], within["0.5"]), (within["0"], within["+Inf"]))

        self.assertEqual({(labels["name"], value > 0) for labels, value in samples["flow_user_total"]},
                         {("seen" + HOSTILE, True)})
        self.assertEqual({value for _, value in samples["flow_user_value"]}, {float("inf")})

        self.get(self.job, "PATCH", status=202)
        self.await_status("CANCELED")
        samples = samples_in(self.send("/metrics").text)
        self.assertEqual(set(samples), {"flow_job_status", "flow_task_managers", "flow_slots", "flow_free_slots"})
        self.assertEqual(samples["flow_job_status"][0][0]["status"], "CANCELED")


if __name__ == "__main__":
    unittest.main()
