"""The programs, scripts and links of the README and the manual."""

import os
import pathlib
import re
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRAMS = pathlib.Path(os.environ["FLOW_BIN_DIR"])
ORDERS = {"product": ("tea", "tea"), "cents": (250, 300), "price": ("2.50", "3.00"),
          "time": ("2026-01-05 09:00:10", "2026-01-05 09:00:40")}


def blocks(page, language):
    """Each block of code, with the number of its first line."""
    text = page.read_text()
    return [(text.count("\n", 0, match.start(2)) + 1, match[2])
            for match in re.finditer(rf"^( *)```{language}\n(.*?)^\1```", text, re.DOTALL | re.MULTILINE)]


def in_context(page, line, code):
    """A snippet's paragraphs are types, tests, methods of a sink, or statements."""
    outside, inside = "", ""
    for paragraph in re.split(r"\n\n(?=\S)", code):
        placed = f'#line {line} "{page}"\n{paragraph}\n'
        line += paragraph.count("\n") + 2
        if sink := re.match(r"flow::SinkModel<(.*?)> model", paragraph):
            outside += f"struct Sink{line} : flow::Sink<{sink[1]}> {{\n{placed}}};\n"
        elif re.match(r"(//.*\n)*(struct|TEST_CASE)", paragraph):
            outside += placed
        elif not paragraph.startswith("#include"):
            inside += placed
    # Unless a snippet declares its own, `system` would be the C library's.
    return f"{outside}auto snippet{line}(int argc, char** argv, caf::actor_system& system) {{ {{\n{inside}}} }}\n"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, *words, given=None):
        done = subprocess.run([str(word) for word in words], cwd=self.folder, input=given, text=True,
                              capture_output=True, timeout=280)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr[:10_000])
        return done.stdout

    def write_orders(self, path, *columns):
        (self.folder / path).parent.mkdir(exist_ok=True)
        rows = zip(*(ORDERS[column] for column in columns))
        (self.folder / path).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))

    def test_the_first_program_is_short_and_gives_its_total(self):
        (_, program), *_ = blocks(PAGES[0], "cpp")
        self.assertLessEqual(program.count("\n"), 25)
        (self.folder / "totals.cpp").write_text(program)
        (_, lines), _ = blocks(ROOT / "docs" / "install.md", "cmake")
        (self.folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 4.4)\nproject(totals CXX)\nadd_executable(totals totals.cpp)\n" + lines)
        self.call("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={PROGRAMS.parent}")
        self.call("cmake", "--build", "build")
        self.write_orders("orders/monday.csv", "product", "cents", "time")
        self.assertIn('"key":"tea","value":550', self.call(self.folder / "build" / "totals"))

    def test_every_snippet_compiles(self):
        unit = (ROOT / "tests" / "docs" / "given.hpp.in").read_text()
        for number, page in enumerate(PAGES[1:]):
            snippets = "".join(in_context(page, line, code) for line, code in blocks(page, "cpp"))
            unit += f"namespace page{number} {{\n{snippets}}}\n"
        self.assertGreater(unit.count("auto snippet"), 25)
        includes = [f"-I{folder}" for folder in (ROOT, *ROOT.glob("*/include"), *ROOT.glob("libflow/*/include"))]
        self.call(os.environ["CXX"], "-std=c++23", "-fsyntax-only", *includes, "-x", "c++", "-", given=unit)

    def test_every_sql_script_gives_its_result(self):
        self.write_orders("orders.csv", "product", "price", "time")
        last_rows = {}
        for page in PAGES:
            for _, script in blocks(page, "sql"):
                (self.folder / "script.sql").write_text(script)
                rows = self.call(PROGRAMS / "flow", "sql", "-f", "script.sql", "--format", "json")
                last_rows[page.name] = rows.splitlines()[-1]
        self.assertEqual(last_rows.keys(), {"sql.md", "sql-connectors.md"})
        self.assertIn("5.5", last_rows["sql.md"])
        self.assertIn("100", last_rows["sql-connectors.md"])

    def test_every_link_within_the_project_leads_somewhere(self):
        broken = []
        for page in PAGES:
            prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors_of(target)):
                    broken.append(f"{page.name}: {path}#{anchor}")
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        readme = PAGES[0].read_text()
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme], [])


if __name__ == "__main__":
    unittest.main()
