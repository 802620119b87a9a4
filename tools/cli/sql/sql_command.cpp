#include "tools/cli/sql/sql_command.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <iostream>
#include <unistd.h>

#include "actors/command_line/job_flags.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "tools/cli/sql/script_runner.hpp"
#include "tools/cli/sql/shell.hpp"

namespace flow::sql {
namespace {

constexpr std::array<Text, 7> own_flags = {"-f", "--file", "-e", "--execute", "-i", "--init", "--format"};

/// What is left for each job of the script. The words have been checked.
std::vector<std::string> job_flags(std::span<char*> words) {
  std::vector<std::string> flags;
  for (auto word = words.begin(); word < words.end(); ++word) {
    const Text text = *word;
    const Text name = text.substr(0, text.starts_with("--") ? text.find('=') : 2);
    if (!std::ranges::contains(own_flags, name)) {
      flags.emplace_back(text);
    } else if (name == text) {
      ++word;
    }
  }
  return flags;
}

std::string read_script(std::istream& in, const std::string& name) {
  std::string text;
  std::array<char, 1 << 16> block;
  // Just past the limit, which the parser then states.
  while (in && text.size() <= max_script_bytes)
    text.append(block.data(), static_cast<std::size_t>(in.read(block.data(), block.size()).gcount()));
  if (!in && !in.eof()) throw Error("cannot read " + name + ": " + std::strerror(errno));
  return text;
}

int run_file(ScriptRunner& runner, const std::string& path) {
  if (path == "-") return runner.run(read_script(std::cin, "standard input"));
  std::ifstream file(path);
  return runner.run(read_script(file, path), path);
}

}  // namespace

int sql_command(int argc, char** argv) {
  std::string file;
  std::string statements;
  std::string first_file;
  std::string format = "table";
  const CommandLine command_line{
      .about =
          "Runs Flink SQL: a script, or else what is typed or piped in. Each query is a job.\n"
          "Example: flow sql -f totals.sql --format json",
      .arguments = {{"-f,--file", &file, "The script to run"},
                    {"-e,--execute", &statements, "Statements to run"},
                    {"-i,--init", &first_file, "A script to run first, such as one that creates tables"},
                    {"--format", &format, "How results are printed: table, json or csv"}}};
  std::string name = "flow sql";
  std::vector<char*> words(argv + 1, argv + argc);
  words.front() = name.data();
  const auto parsed = parse_job_flags(argc - 1, words.data(), command_line);
  if (const int* exit_code = std::get_if<int>(&parsed)) return *exit_code;

  const auto was_given = [&](Text flag) {
    return std::ranges::any_of(std::get<Invocation>(parsed).arguments,
                               [=](Text argument) { return argument.starts_with(flag); });
  };
  const std::vector<std::string> formats = {"table", "json", "csv"};
  const auto chosen = std::ranges::find(formats, format);
  if (chosen == formats.end() || (was_given("--file=") && was_given("--execute="))) {
    std::cerr << (chosen == formats.end()
                      ? "--format: " + format + " is not table, json or csv" + did_you_mean(format, formats)
                      : "--file excludes --execute")
              << '\n';
    return usage_exit_code;
  }

  std::vector<std::string> flags = job_flags(std::span(words).subspan(1));
  flags.push_back("--format=" + format);
  const auto apply_flags = [&](const Options& defaults) {
    return std::get<Invocation>(
        parse_job_flags(argc - 1, words.data(), {.arguments = command_line.arguments, .defaults = defaults}));
  };
  ScriptRunner runner(argv[0], std::move(flags), apply_flags, static_cast<ResultFormat>(chosen - formats.begin()));
  if (const int exit_code = was_given("--init=") ? run_file(runner, first_file) : 0; exit_code != 0) return exit_code;
  if (was_given("--execute=")) return runner.run(statements);
  if (!was_given("--file=") && ::isatty(STDIN_FILENO) != 0) return run_shell(runner);
  return run_file(runner, was_given("--file=") ? file : "-");
}

}  // namespace flow::sql
