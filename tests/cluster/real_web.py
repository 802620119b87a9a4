"""The web port of a real JobManager or local job."""

import contextlib
import http.client
import json
import re

from real_cluster import DEADLINE_SECONDS, TROUBLED_JOB, ClusterTest, wait_until

LAGGING_JOB = TROUBLED_JOB.with_name("lagging_job")
# What `--hostile-names` adds to each name, as it must arrive.
HOSTILE = ' <img src=x onerror=alert(1)></script>"\\\n\ufffd'
LINK = r"(http://127\.0\.0\.1:(\d+)/\?token=([\w.~-]+))\n"


def refuse_constant(name):
    raise AssertionError(f"{name} is not JSON")


class WebTest(ClusterTest):
    def use_link(self, text):
        self.link, port, self.token = re.search(LINK, text).groups()
        self.port = int(port)

    def use_link_of(self, process):
        self.use_link(self.wait_for_words(process, LINK).group())
        wait_until(self.is_open, "the web port")

    def is_open(self):
        with contextlib.suppress(ConnectionRefusedError):
            return self.send("/config")

    def start_local_job(self, *flags, program=LAGGING_JOB, **variables):
        """Returns its process once it runs. `self.job` is its path."""
        process = self.start(program, *flags, "--web", **variables)
        self.use_link_of(process)
        self.await_running(self.get("/jobs")["jobs"][0]["id"])
        return process

    def start_cluster_job(self, *flags):
        """Returns its client once it runs. `self.job` is its path."""
        if not self.address:
            self.start_cluster(task_managers=1, slots=4)
            self.use_link_of(self.job_manager)
        client = self.submit(*flags, program=LAGGING_JOB)
        self.await_running(self.id_of(client))
        return client

    def await_running(self, job):
        self.job = "/jobs/" + job
        self.await_status("RUNNING")

    def await_status(self, status):
        wait_until(lambda: json.loads(self.send(self.job + "/status").text).get("status") == status, status)

    def send(self, path, method="GET", body=None, **headers):
        """With the token, unless `Authorization` is given. The response has its body as `text`."""
        headers = {"Authorization": "Bearer " + self.token, **headers}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, DEADLINE_SECONDS)) as connection:
            connection.request(method, path, body, {name: value for name, value in headers.items() if value})
            response = connection.getresponse()
            response.text = response.read().decode()
            return response

    def get(self, path, method="GET", body=None, status=200):
        response = self.send(path, method, json.dumps(body) if isinstance(body, dict) else body)
        self.assertEqual((response.status, response.headers["Content-Type"]), (status, "application/json"),
                         response.text)
        return json.loads(response.text, parse_constant=refuse_constant)

    def hold_sink(self):
        """For a job with `--hold hold`. Returns the file whose removal lets it go on."""
        hold = self.work / "hold"
        hold.touch()
        wait_until(hold.read_text, "the sink to stand still")
        return hold
