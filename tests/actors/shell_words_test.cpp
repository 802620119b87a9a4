#include "actors/command_line/shell_words.hpp"

#include <vector>

#include "tests/support/catch.hpp"

namespace flow::test {
namespace {

TEST_CASE("a command that is shown stays one word for each, and has no password") {
  const std::vector<std::string> words = {"./job", "it's $HOME", "", "--Password", "x", "--db-secret=y", "-p", "2"};
  CHECK(shown_as_command(words) == R"(./job 'it'\''s $HOME' '' --Password SECRET --db-secret=SECRET -p 2)");
}

}  // namespace
}  // namespace flow::test
