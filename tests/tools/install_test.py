"""Projects outside the checkout, which get flow in each of the ways that the manual gives."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ["FLOW_BIN_DIR"]).parent


class ProjectTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words, cwd=None, code=0):
        done = subprocess.run([str(word) for word in words], cwd=cwd or self.folder, text=True, capture_output=True,
                              timeout=280)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def commands_of(self, project, *options):
        """Configures it, and gives the command that compiles each file."""
        self.call("cmake", "-S", project, "-B", project / "build", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                  *options)
        entries = json.loads((project / "build" / "compile_commands.json").read_text())
        return {entry["file"]: entry["command"] for entry in entries}


class Installed(ProjectTest):
    def test_the_starter_builds_runs_and_passes_its_test_by_its_own_readme_from_the_debian_package(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd")
        (package,) = self.folder.glob("flow_*.deb")
        self.assertRegex(self.call("dpkg-deb", "--field", package, "Depends"), "libcaf-dev.*libedit2")
        self.call("dpkg-deb", "--extract", package, "it's unpacked")
        self.call(self.folder / "it's unpacked" / "usr" / "bin" / "flow", "new", "my-job")

        project = self.folder / "my-job"
        (commands,) = re.findall(r"```sh\n(.*?)```", (project / "README.md").read_text(), re.DOTALL)
        output = self.call("sh", "-ec", commands, cwd=project)
        self.assertIn('"key":"tea","value":1280', output)
        self.assertIn("100% tests passed", output)
        self.assertIn('"cents":1800', "".join(file.read_text() for file in (project / "output" / "late").glob("p*")))

    def test_every_public_header_is_whole_and_no_flag_or_path_of_the_checkout_is_passed_on(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "prefix")
        project = self.folder / "job"
        project.mkdir()
        headers = sorted(path.name for path in (self.folder / "prefix" / "include" / "flow").glob("*.hpp"))
        self.assertEqual(headers, ["actors.hpp", "flow.hpp", "kafka.hpp", "sql.hpp", "testing.hpp"])
        (project / "job.cpp").write_text("".join(f"#include <flow/{name}>\n" for name in headers))
        (project / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 4.4)
            project(job CXX)
            find_package(flow 0.1 REQUIRED)
            add_executable(job job.cpp)
            target_link_libraries(job PRIVATE flow::flow flow::sql flow::kafka)""")
        (command,) = self.commands_of(project, f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}",
                                      "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF").values()
        self.assertNotIn(" -W", command)
        self.assertNotIn(str(ROOT), command)
        self.call("sh", "-c", command + " -E", cwd=project / "build")


class Fetched(ProjectTest):
    def test_a_project_that_fetches_flow_builds_only_what_it_links_and_gets_no_warning_flags(self):
        repository, project = self.folder / "flow", self.folder / "job"
        shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "build", "build-*", "conformance"))
        git = "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"
        for words in ("init", "--initial-branch=main"), ("add", "."), ("commit", "--message=All"):
            self.call(*git, *words, cwd=repository)
        project.mkdir()
        shutil.copy(ROOT / "examples" / "order_totals.cpp", project / "totals.cpp")
        (lists,) = re.findall(r"```cmake\n([^`]*FetchContent[^`]*)```", (ROOT / "docs" / "install.md").read_text())
        (project / "CMakeLists.txt").write_text(lists.replace("/path/to/flow", str(repository)))

        commands = self.commands_of(project)
        self.assertEqual([file for file, command in commands.items() if " -W" in command or "/tests/" in file], [])
        steps = self.call("ninja", "-C", project / "build", "-t", "commands", "all")
        self.assertEqual(set(re.findall(r"CMakeFiles/(\w+)\.dir/\S+\.o ", steps)), {"totals", "flow", "flow_core"})


class New(ProjectTest):
    def test_nothing_is_overwritten_and_a_name_that_cannot_be_a_program_is_refused(self):
        flow = BUILD / "bin" / "flow"
        (self.folder / "job").mkdir()
        self.call(flow, "new", "job/")
        self.assertIn("already there", self.call(flow, "new", "job", code=1))
        for name, cause in ("my job", "cannot name"), ("a)message(b", "cannot name"), ("test", "CMake keeps"):
            self.assertIn(cause, self.call(flow, "new", name, code=1))
        self.assertEqual([path.name for path in self.folder.iterdir()], ["job"])

    def test_every_command_has_an_example_in_its_help(self):
        def check(*verbs):
            text = self.call(BUILD / "bin" / "flow", *verbs, "--help")
            below = re.findall(r"^  (\w+) ", text.lower().partition("subcommands:")[2], re.MULTILINE)
            if verbs:
                self.assertRegex(text, r"Examples?:\s+.*flow " + " ".join(verbs))
            return sum(check(*verbs, verb) for verb in below) or 1

        self.assertGreater(check(), 12)


if __name__ == "__main__":
    unittest.main()
