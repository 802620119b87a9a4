"""Keeps the folders' dependencies pointing one way."""

import os
import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[1]
LAYERS = ["examples", "tools", "actors", "libflow", "messages"]
ACTOR_INTERFACES = "messages/actor_interfaces.hpp"
THREAD_HEADERS = {"thread", "future", "condition_variable", "execution", "pthread.h", "threads.h"}


def public_header(name):
    (path,) = (path for layer in LAYERS for path in (ROOT / layer).glob(f"**/include/{name}"))
    return str(path.relative_to(ROOT))


def includes(layer):
    """Each file of the layer with each header that it names, as paths from the root."""
    found = []
    for path in sorted((ROOT / layer).rglob("*.[ch]pp")):
        for header in re.findall(r'^\s*#\s*include\s*[<"](.+?)[>"]', path.read_text(), re.MULTILINE):
            if header.startswith("."):
                header = os.path.relpath(path.parent / header, ROOT)
            elif header.startswith("flow/"):
                header = public_header(header)
            found.append((str(path.relative_to(ROOT)), header))
    return found


class Layout(unittest.TestCase):
    def assert_never_includes(self, layer, forbidden):
        found = includes(layer)
        self.assertTrue(found, f"{layer}/ has no sources")
        self.assertEqual([f"{path}: {header}" for path, header in found if forbidden(path, header)], [])

    def test_includes_point_down_the_layers_only(self):
        for rank, layer in enumerate(LAYERS):
            above = ["tests", *LAYERS[:rank]]
            self.assert_never_includes(layer, lambda path, header: header.split("/")[0] in above)

    def test_the_library_and_the_messages_know_caf_only_in_the_actor_interfaces(self):
        def brings_caf(path, header):
            return path != ACTOR_INTERFACES and (header.startswith("caf/") or header == ACTOR_INTERFACES)

        self.assert_never_includes("libflow", brings_caf)
        self.assert_never_includes("messages", brings_caf)

    def test_a_public_header_belongs_to_the_layer_that_holds_it(self):
        self.assertIn(("examples/actor_topology.cpp", "actors/include/flow/actors.hpp"), includes("examples"))

    def test_the_library_starts_no_threads(self):
        self.assert_never_includes("libflow", lambda path, header: header in THREAD_HEADERS)

    def test_the_examples_use_only_the_public_headers(self):
        def is_private(path, header):
            return header.split("/")[0] in LAYERS[1:] and "/include/flow/" not in header

        self.assert_never_includes("examples", is_private)


if __name__ == "__main__":
    unittest.main()
