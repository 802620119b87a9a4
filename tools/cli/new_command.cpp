#include "tools/cli/new_command.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>

#include <CLI/App.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include "actors/command_line/shell_words.hpp"
#include "libflow/error.hpp"
#include "libflow/platform/file_system.hpp"

namespace flow {
namespace {

namespace fs = std::filesystem;

struct StarterFile {
  std::string_view name;
  std::string_view text;
};

constexpr std::array starter_files = {
#include "starter_files.inc"
};

/// CMake, or the build folder, has a use of its own for these.
constexpr std::array<std::string_view, 12> taken_names = {"all",    "clean",      "help",          "install",
                                                          "test",   "package",    "Testing",       "Makefile",
                                                          "depend", "CMakeFiles", "rebuild_cache", "edit_cache"};

/// The name goes into CMake's code and a shell's command as it is.
void check(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (name.empty() || name.starts_with('-') || !std::ranges::all_of(name, is_plain))
    throw Error(
        fmt::format("\"{}\" cannot name a program\n  Use ASCII letters, digits, _ and -, as in order_totals.", name));
  if (std::ranges::contains(taken_names, name))
    throw Error(fmt::format("CMake keeps the name \"{0}\" for itself\n  Choose another, such as {0}_job.", name));
}

/// What CMake needs in order to find the flow that this command belongs to.
std::string prefix_option() {
  const std::string prefix = fs::canonical("/proc/self/exe").parent_path().parent_path();
  if (prefix == "/usr" || prefix == "/usr/local") return {};
  return " -DCMAKE_PREFIX_PATH=" + quoted_for_shell(prefix);
}

void write_starter(const fs::path& given) {
  fs::path folder = fs::weakly_canonical(fs::absolute(given));
  if (!folder.has_filename()) folder = folder.parent_path();
  const std::string name = folder.filename();
  check(name);
  FileSystem& files = local_file_system();
  if (files.find(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw Error(fmt::format("{} is already there\n  Choose another name, or an empty folder.", given.string()));

  files.create_folder(folder, FolderAccess::usual);
  for (const StarterFile& file : starter_files) {
    std::string text = boost::replace_all_copy(std::string(file.text), "@NAME@", name);
    boost::replace_all(text, "@PREFIX_OPTION@", prefix_option());
    files.create(folder / file.name)->append(text);
  }
  std::cout << fmt::format(
      "Made the project {}. In that folder:\n  cmake -S . -B build{}\n  cmake --build build\n"
      "  build/{} orders.csv output\n  ctest --test-dir build\n",
      given.string(), prefix_option(), name);
}

}  // namespace

void add_new_command(CLI::App& app) {
  const auto name = std::make_shared<std::string>();
  app.add_subcommand("new", "Write a starter project, with a job and a simulation test")
      ->footer("Example: flow new order_totals")
      ->callback([name] { write_starter(*name); })
      ->add_option("NAME", *name, "Its folder, whose last part names the program")
      ->required();
}

}  // namespace flow
