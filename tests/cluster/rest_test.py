"""Flink's REST API, on a cluster and on a local job."""

import pathlib
import time
import unittest
import urllib.parse

from real_cluster import FLOW, wait_until
from real_web import HOSTILE, LAGGING_JOB, WebTest

HOUR = 3_600_000


class RestTest(WebTest):
    def trigger(self, kind, body=None):
        return f"{self.job}/savepoints/" + self.get(f"{self.job}/{kind}", "POST", body, 202)["request-id"]

    def outcome_of(self, trigger):
        wait_until(lambda: self.get(trigger)["status"]["id"] == "COMPLETED", "the savepoint")
        return self.get(trigger)["operation"]

    def assert_refused(self, status, words, *request):
        [error] = self.get(*request, status=status)["errors"]
        self.assertIn(words, error)


class Pages(RestTest):
    def test_a_running_job_is_described_in_flinks_words(self):
        self.start_cluster_job("-p", 2, "--hostile-names", "--checkpoint-interval", "50ms")
        jid = self.job.removeprefix("/jobs/")
        self.assertEqual(self.get("/v1/config")["refresh-interval"], 1000)
        overview = self.get("/v1/overview")
        self.assertEqual([overview[field] for field in ("taskmanagers", "slots-total", "slots-available",
                                                        "jobs-running", "jobs-finished")], [1, 4, 2, 1, 0])
        self.assertEqual(self.get("/jobs"), {"jobs": [{"id": jid, "status": "RUNNING"}]})
        [listed] = self.get("/jobs/overview")["jobs"]
        self.assertEqual((listed["jid"], listed["name"], listed["end-time"]), (jid, "lagging_job", -1))

        vertices = self.get(self.job)["vertices"]
        self.assertEqual([vertex["name"] for vertex in vertices[:3]], ["feeds", "measure" + HOSTILE, "counts"])
        self.assertEqual(listed["tasks"]["total"], sum(vertex["parallelism"] for vertex in vertices))
        nodes = self.get(self.job + "/plan")["plan"]["nodes"]
        self.assertEqual([[(each["id"], each["ship_strategy"]) for each in node.get("inputs", [])]
                          for node in nodes[:3]],
                         [[], [(vertices[0]["id"], "FORWARD")], [(vertices[1]["id"], "HASH")]])

        counts = f"{self.job}/vertices/{vertices[2]['id']}"
        wait_until(lambda: all(int(each["value"]) > 0 for each in self.get(counts + "/watermarks")), "watermarks")
        watermarks = self.get(counts + "/watermarks")
        self.assertEqual([each["id"] for each in watermarks], ["0.currentInputWatermark", "1.currentInputWatermark"])
        self.assertAlmostEqual(int(watermarks[0]["value"]), time.time() * 1000 - HOUR, delta=60_000)
        wait_until(lambda: sum(each["metrics"]["read-records"] for each in self.get(counts)["subtasks"]), "records")
        self.assertEqual([each["subtask"] for each in self.get(counts + "/backpressure")["subtasks"]], [0, 1])

        wait_until(lambda: self.get(self.job + "/checkpoints")["counts"]["completed"] >= 2, "checkpoints")
        checkpoints = self.get(self.job + "/checkpoints")
        self.assertGreater(checkpoints["latest"]["completed"]["state_size"], 0)
        self.assertGreater(checkpoints["history"][0]["id"], checkpoints["history"][1]["id"])

        [task_manager] = self.get("/taskmanagers")["taskmanagers"]
        self.assertEqual((task_manager["slotsNumber"], task_manager["freeSlots"]), (4, 2))
        self.assertEqual(self.get(counts)["subtasks"][0]["taskmanager-id"], task_manager["id"])
        for name in (task_manager["id"], urllib.parse.quote(task_manager["id"], safe="")):
            self.assertEqual(self.get("/taskmanagers/" + name), task_manager)

    def test_a_failure_is_listed_also_after_the_job_manager_has_started_again(self):
        client = self.start_cluster_job("--fail", "fail", "--hostile-names")
        (self.work / "fail").touch()
        self.finish(client, 1)
        self.await_status("FAILED")
        newest = self.get(self.job + "/exceptions")["exceptionHistory"]["entries"][0]
        self.assertIn("told to fail <img", newest["stacktrace"])
        self.assertEqual(self.get(self.job + "/exceptions?maxExceptions=0")["exceptionHistory"],
                         {"entries": [], "truncated": True})
        self.assertGreaterEqual(self.get(self.job)["end-time"], newest["timestamp"])

        self.stop_cleanly(self.job_manager)
        self.start_job_manager()
        self.use_link_of(self.job_manager)
        self.assertEqual([self.get(self.job)[field] for field in ("state", "vertices")], ["FAILED", []])
        [only] = self.get(self.job + "/exceptions")["exceptionHistory"]["entries"]
        self.assertIn("told to fail", only["stacktrace"])
        self.assertFalse(self.get("/flow" + self.job)["isDetailed"])

    def test_a_sink_that_stands_still_is_busy_and_backpressures_what_feeds_it(self):
        self.start_local_job("--hold", "hold", "--splits", 200, "-p", 1)
        self.hold_sink()
        pages = {each["name"]: f"{self.job}/vertices/{each['id']}/backpressure"
                 for each in self.get(self.job)["vertices"]}
        wait_until(lambda: self.get(pages["measure"])["backpressureLevel"] == "high", "backpressure")
        wait_until(lambda: self.get(pages["callback"])["subtasks"][0]["busyRatio"] == 1, "a busy sink")
        self.assertEqual(self.get(pages["callback"])["backpressureLevel"], "ok")

    def test_what_cannot_be_honoured_is_refused_by_name_and_changes_nothing(self):
        self.start_local_job()
        self.assert_refused(404, "/v2/jobs", "/v2/jobs")
        self.assert_refused(404, "Job \ufffd%zz not found", "/jobs/%ff%zz")
        self.assert_refused(404, "Vertex 9", self.job + "/vertices/9")
        self.assert_refused(404, "TaskManager x", "/taskmanagers/x")
        self.assert_refused(404, "Trigger 1", self.job + "/savepoints/1")
        self.assert_refused(405, "GET or PATCH", self.job, "DELETE")
        self.assert_refused(405, "POST", self.job + "/stop")
        self.assert_refused(400, '"mode"', self.job + "?mode=stop", "PATCH")
        self.assert_refused(400, '"force"', self.job + "?mode=cancel&force=1", "PATCH")
        self.assert_refused(400, '"maxExceptions"', self.job + "/exceptions?maxExceptions=-1")
        for body in ("[]", "{", "[" * 10_000):
            self.assert_refused(400, "JSON object", self.job + "/stop", "POST", body)
        for kind, field, value in [("savepoints", "target-directory", "s3://bucket"), ("savepoints", "drain", True),
                                   ("savepoints", "cancel-job", "true"), ("savepoints", "formatType", "NATIVE"),
                                   ("stop", "targetDirectory", "relative"), ("stop", "target-directory", "/tmp"),
                                   ("stop", "triggerId", "1"), ("stop", "targetDirectory", 7)]:
            self.assert_refused(400, f'"{field}"', f"{self.job}/{kind}", "POST", {field: value})
        self.assertEqual(self.get(self.job + "/status"), {"status": "RUNNING"})
        self.assertIsNone(self.get(self.job + "/checkpoints")["latest"]["savepoint"])


class Control(RestTest):
    def test_a_job_on_a_cluster_is_saved_stopped_resumed_and_canceled(self):
        client = self.start_cluster_job()
        request = {"target-directory": f"file://{self.folder}/copies", "cancel-job": False, "triggerId": "a" * 32}
        trigger = self.trigger("savepoints", request)
        copy = pathlib.Path(self.outcome_of(trigger)["location"])
        self.assertEqual(self.trigger("savepoints", request), trigger)
        self.assertEqual(list((self.folder / "copies").iterdir()), [copy])
        self.finish(self.start(FLOW, "inspect", copy))

        savepoint = self.outcome_of(self.trigger("stop", {"drain": False}))["location"]
        self.assertIn(savepoint, self.finish(client, 143)[1])
        self.assertEqual(self.get(self.job)["state"], "FINISHED")
        self.assert_refused(409, "ended", self.job + "/savepoints", "POST")
        self.assert_refused(409, "cannot be canceled", self.job, "PATCH")

        client = self.start_cluster_job("-s", savepoint)
        self.assertEqual(self.get(self.job + "?mode=cancel", "PATCH", status=202), {})
        self.finish(client, 1)
        self.assertEqual(self.get("/overview")["jobs-cancelled"], 1)

    def test_a_local_job_that_is_drained_stays_until_its_caller_has_the_savepoint(self):
        job = self.start_local_job()
        savepoint = self.outcome_of(self.trigger("stop", {"drain": True}))["location"]
        self.assertTrue((self.work / savepoint).is_dir())
        self.finish(job)

    def test_slow_savepoints_hold_up_no_other_request_and_are_limited(self):
        self.start_local_job("--hold", "hold")
        hold = self.hold_sink()
        triggers = [self.trigger("savepoints") for _ in range(16)]
        self.assert_refused(429, "in progress", self.job + "/savepoints", "POST")
        self.assertEqual(self.get(triggers[0]), {"status": {"id": "IN_PROGRESS"}, "operation": None})
        self.assertEqual(self.send("/metrics").status, 200)
        hold.unlink()
        for trigger in triggers:
            self.assertIn("location", self.outcome_of(trigger))
        (self.folder / "file").touch()
        failed = self.outcome_of(self.trigger("savepoints", {"target-directory": f"{self.folder}/file",
                                                             "cancel-job": True}))
        self.assertIn("cannot be copied", failed["failure-cause"]["stack-trace"])
        self.assertEqual(self.get(self.job + "/status"), {"status": "RUNNING"})

    def test_a_job_manager_stops_at_once_though_savepoints_are_awaited(self):
        self.start_cluster_job("--hold", "hold")
        self.hold_sink()
        self.trigger("savepoints")
        self.trigger("stop")
        self.stop_cleanly(self.job_manager)


class Flags(RestTest):
    def test_a_query_of_flow_sql_has_the_web_port_too(self):
        script = "CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10'); SELECT n FROM t"
        query = self.start_local_job("sql", "-e", script, program=FLOW)
        self.get(self.job, "PATCH", status=202)
        self.await_status("CANCELED")
        self.assertIn("canceled", self.finish(query, 1)[1])

    def test_the_flags_leave_a_job_its_state_folder(self):
        for flags in ([], ["--web"], ["--web-port", 0]):
            job = self.start(LAGGING_JOB, *flags)
            wait_until(job.out.read_text, "a window")
            job.terminate()
            self.assertEqual("token=" in self.finish(job, 143)[1], bool(flags))
        self.assertEqual(len(list((self.work / ".flow").glob("lagging_job*"))), 1)

    def test_a_port_that_is_taken_and_a_job_for_a_cluster_are_refused(self):
        self.start_local_job()
        errors = self.finish(self.start(LAGGING_JOB, "--splits", 2, "--web-port", self.port), 1)[1]
        self.assertIn(f"cannot listen at 127.0.0.1:{self.port}", errors)
        self.assertIn("flow cluster status", self.finish(self.start(LAGGING_JOB, "--web", "-m", "localhost:1"), 2)[1])


if __name__ == "__main__":
    unittest.main()
