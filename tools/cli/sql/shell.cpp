#include "tools/cli/sql/shell.hpp"

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <histedit.h>
#include <iostream>
#include <memory>

#include "libflow/formats/values/ascii.hpp"
#include "libflow/sql/data/spelling.hpp"
#include "libflow/sql/syntax/secrets.hpp"

namespace flow::sql {
namespace {

constexpr const char* help =
    "End each statement with a semicolon. SHOW TABLES, DESCRIBE and EXPLAIN tell what is there.\n"
    "Ctrl-C stops a query or drops what was typed, and QUIT or Ctrl-D leaves.\n";

/// Line editing, with a history in `~/.flow_sql_history` that only the user can read.
class LineEditor {
 public:
  enum class Got : std::uint8_t { line, interrupted, end };

  LineEditor() {
    history(history_.get(), &event_, H_SETSIZE, 1000);
    history(history_.get(), &event_, H_SETUNIQUE, 1);
    if (const char* home = std::getenv("HOME")) file_ = std::string(home) + "/.flow_sql_history";
    history(history_.get(), &event_, H_LOAD, file_.c_str());
    el_set(editor_.get(), EL_CLIENTDATA, this);
    el_set(editor_.get(), EL_PROMPT, prompt_of);
    el_set(editor_.get(), EL_EDITOR, "emacs");
    el_set(editor_.get(), EL_SIGNAL, 1);
    el_set(editor_.get(), EL_HIST, history, history_.get());
    el_set(editor_.get(), EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor_.get(), EL_BIND, "^I", "ed-insert", nullptr);
    el_source(editor_.get(), nullptr);
  }

  Got append_line(std::string& text) {
    prompt_ = text.empty() ? "flow> " : "   -> ";
    // Otherwise the prompt shows before the terminal is raw, and a Ctrl-D that comes between is lost.
    el_set(editor_.get(), EL_PREP_TERM, 1);
    int count = 0;
    const char* line = el_gets(editor_.get(), &count);
    if (line == nullptr) return count < 0 && errno == EINTR ? Got::interrupted : Got::end;
    text += line;
    return Got::line;
  }

  void remember(Text statement) {
    history(history_.get(), &event_, H_ENTER, without_secrets(std::string(statement)).c_str());
    history(history_.get(), &event_, H_SAVE, file_.c_str());
  }

 private:
  static const char* prompt_of(EditLine* editor) {
    void* self = nullptr;
    el_get(editor, EL_CLIENTDATA, &self);
    return static_cast<const LineEditor*>(self)->prompt_;
  }

  std::unique_ptr<History, decltype(&history_end)> history_{history_init(), history_end};
  // On standard error, so that results alone can be sent to a file.
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{el_init("flow", stdin, stderr, stderr), el_end};
  HistEvent event_{};
  std::string file_;
  const char* prompt_ = "";
};

/// Ctrl-C then only interrupts the wait for a key.
void survive_interrupts() {
  struct sigaction nothing{};
  nothing.sa_handler = [](int) {};
  sigaction(SIGINT, &nothing, nullptr);
}

}  // namespace

int run_shell(ScriptRunner& runner) {
  std::setlocale(LC_CTYPE, "");
  survive_interrupts();
  LineEditor editor;
  std::cerr << help;
  for (std::string typed;;) {
    if (const LineEditor::Got got = editor.append_line(typed); got != LineEditor::Got::line) {
      std::cerr << '\n';
      if (got == LineEditor::Got::end) return 0;
      typed.clear();
      continue;
    }
    const Text text = formats::trimmed(typed);
    const std::string word = in_capitals(formats::trimmed(text.substr(0, text.find_last_not_of(';') + 1)));
    if (word == "QUIT" || word == "EXIT") return 0;
    if (word != "HELP" && !is_complete(typed)) continue;
    if (!text.empty()) editor.remember(text);
    try {
      if (word == "HELP") {
        std::cerr << help;
      } else {
        runner.run(typed);
      }
    } catch (const Error& error) {
      std::cerr << "error: " << error.what() << '\n';
    }
    typed.clear();
  }
}

}  // namespace flow::sql
