#include "tools/cli/advise_command.hpp"

#include <iostream>
#include <sstream>
#include <thread>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "actors/command_line/parsed_option.hpp"
#include "libflow/advice/advise.hpp"
#include "libflow/formats/values/printable.hpp"
#include "libflow/time/duration_text.hpp"
#include "tools/cli/reader_hints.hpp"
#ifdef FLOW_WITH_KAFKA
#include "libflow/kafka/source/source_settings.hpp"
#endif

namespace flow {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kafka_scheme = "kafka://";

struct Flags {
  FileInput input;
  std::string properties_file;
  advice::Question question;
  Options options;
  std::string format = "text";
};

advice::ExaminedInput examined_topic([[maybe_unused]] const Flags& flags) {
#ifdef FLOW_WITH_KAFKA
  const std::string address = flags.input.path.substr(kafka_scheme.size());
  // It is not repeated, in case it has a password.
  if (address.contains('@'))
    throw Error("a Kafka address takes no user or password\n  Put them in a file, and give --properties-file.");
  const std::size_t slash = address.find('/');
  if (slash == std::string::npos || slash + 1 == address.size())
    throw Error(flags.input.path + " names no topic\n  Write kafka://HOST:PORT/TOPIC.");
  kafka::SourceSettings settings{
      .brokers = address.substr(0, slash), .topics = {address.substr(slash + 1)}, .end = kafka::latest()};
  if (!flags.properties_file.empty()) settings.brokers = settings.brokers.with_file(flags.properties_file);
  const auto open = [settings](const FileInput& input, const Schema& schema) mutable {
    settings.input = input;
    return make_input(settings, schema);
  };
  return {flags.input, open, true};
#else
  throw Error("this flow was built without Kafka\n  Configure it with -DFLOW_WITH_KAFKA=ON.");
#endif
}

advice::ExaminedInput examined_input(const Flags& flags) {
  const std::string& path = flags.input.path;
  if (path.starts_with(kafka_scheme)) {
    if (!flags.input.encoding.empty()) throw Error("--encoding is for files; messages are read as UTF-8");
    return examined_topic(flags);
  }
  if (!flags.properties_file.empty()) throw Error("--properties-file is for an input such as kafka://HOST:PORT/TOPIC");
  if (path != "-") return advice::examined_files(flags.input);
  if (!flags.input.encoding.empty()) throw Error("--encoding is for files\n  Convert standard input with iconv.");
  PipeSettings pipe = standard_input_settings();
  std::string name = std::exchange(pipe.input, flags.input).path;
  pipe.input.path = std::move(name);
  return advice::examined_pipe(std::move(pipe));
}

void run_on_threads(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::vector<std::jthread> others;
  for (std::size_t index = 1; index < count; ++index) others.emplace_back(work, index);
  work(0);
}

void advise(Flags& flags) try {
  const auto warn = [](const std::string& text) { std::cerr << "warning: " + printable(text, "\n") + '\n'; };
  const OperatorContext context{.task = {},
                                .name = "advise",
                                .parallelism = std::clamp(std::thread::hardware_concurrency(), 1U, 16U),
                                .options = flags.options,
                                .environment = real_environment(),
                                .warn = warn,
                                .wake = [] {}};
  flags.question.input = examined_input(flags);
  advice::Advice advice =
      advice::advise(flags.question, context, {run_on_threads, [] { std::this_thread::sleep_for(1ms); }});
  for (std::string& note : advice.notes) note = in_terms_of_flags(note);
  std::cout << (flags.format == "json" ? to_json(advice) : to_text(advice, flags.question.delays)) << std::flush;
  if (!std::cout) throw Error("cannot write to standard output");
} catch (const std::exception& error) {
  throw Error(in_terms_of_flags(printable(error.what(), "\n")));
}

/// As for `tumbling`, a size in days means calendar days.
std::shared_ptr<const WindowGrid> parse_windows(const std::string& text) {
  const Duration size = parse_duration(text);
  if (text.ends_with('d') && size % 24h == 0ms) return std::make_shared<const CalendarGrid>(size / 24h);
  return std::make_shared<const SlidingGrid>(tumbling(size));
}

Format parse_input_format(const std::string& text) {
  if (text != "csv" && text != "json") throw Error("\"" + text + "\" is neither csv nor json");
  return text == "csv" ? Format::csv : Format::json_lines;
}

char parse_separator(const std::string& text) {
  if (text.size() != 1 && text != "\\t") throw Error("\"" + text + "\" is neither one character nor \\t");
  return text.size() == 1 ? text[0] : '\t';
}

void add_reading_flags(CLI::App& command, Flags& flags) {
  command.option_defaults()->group("Reading");
  command
      .add_option("--time-format", flags.input.time_format,
                  "A strptime pattern, or epoch_seconds, epoch_millis, epoch_micros or epoch_nanos")
      ->type_name("FORMAT");
  add_parsed(command, "--time-zone", flags.options.time_zone, TimeZone::named,
             "How times without a zone are read (default: UTC)")
      ->type_name("ZONE");
  add_parsed(command, "--on-bad-record", flags.options.on_bad_record, parse_on_bad_record,
             "Stop at a row that cannot be read, or skip and count it")
      ->type_name("stop|reject");
  add_parsed(command, "--input-format", flags.input.format, parse_input_format, "By default, detected")
      ->type_name("csv|json");
  add_parsed(command, "--separator", flags.input.separator, parse_separator, "Of CSV; by default, detected")
      ->type_name("CHAR");
  command.add_option("--encoding", flags.input.encoding, "Of files that are not UTF-8, such as windows-1252")
      ->type_name("NAME");
  command.add_option("--properties-file", flags.properties_file, "Kafka's client properties, such as a password")
      ->type_name("PATH");
}

}  // namespace

void add_advise_command(CLI::App& app) {
  const auto flags = std::make_shared<Flags>();
  CLI::App& command = *app.add_subcommand("advise", "Measure how far an input is out of order, and recommend a delay");
  command.footer(
      "Examples:\n"
      "  flow advise orders/ --time-column InvoiceDate --window 1m\n"
      "  flow advise kafka://localhost:9092/clicks --time-column meta.ts --format json");
  command
      .add_option("INPUT", flags->input.path,
                  "CSV or JSON Lines: a file, a folder, a pattern, -, or kafka://HOST:PORT/TOPIC")
      ->type_name("")
      ->required();
  command
      .add_option("--time-column", flags->question.time_column,
                  "A column, a JSON field such as meta.ts, or a CSV column's position from 1")
      ->type_name("NAME")
      ->required();
  add_parsed(command, "--window", flags->question.windows, parse_windows,
             "Count as late only what misses its tumbling window of this size")
      ->type_name("DURATION");
  const auto parse_delays = [](const std::string& list) {
    std::vector<Duration> delays;
    std::istringstream items(list);
    for (std::string text; std::getline(items, text, ',');) delays.push_back(parse_duration(text));
    return delays;
  };
  add_parsed(command, "--delays", flags->question.delays, parse_delays, "Try these too, such as 4s,45s")
      ->type_name("LIST");
  command.add_option("--format", flags->format, "How the advice is printed")
      ->check(CLI::IsMember({"text", "json"}).description(""))
      ->type_name("text|json");
  add_reading_flags(command, *flags);
  command.callback([flags] { advise(*flags); });
}

}  // namespace flow
