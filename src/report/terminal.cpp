#include "report/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "report/overview.hpp"
#include "report/text.hpp"

namespace omnishadow {
namespace {

using std::chrono::steady_clock;
constexpr std::chrono::milliseconds terminal_delay{300};
constexpr std::chrono::milliseconds terminal_period{50};
constexpr std::chrono::milliseconds log_period{10'000};

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool takes_escapes(std::FILE* stream) { return isatty(fileno(stream)) == 1 && environment("TERM") != "dumb"; }

void put_now(std::FILE* stream, const std::string& text) {
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
}

/// Later lines are indented, so that a shader log stays with its case and cannot pass for a line of ours.
std::string hanging_lines(std::string_view text) {
  std::string lines;
  for (const char c : printable_lines(text.substr(0, text.find_last_not_of('\n') + 1))) {
    lines += c;
    if (c == '\n') lines += "    ";
  }
  return lines + '\n';
}

}  // namespace

bool wants_color(std::FILE* stream) { return takes_escapes(stream) && environment("NO_COLOR").empty(); }

std::string terminal_report(const std::vector<RunResult>& runs, bool color) {
  std::vector<std::string> blocks(4);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].context || runs.size() > 1) blocks[0] += printable(run_title(runs, i)) + '\n';
  }
  if (const Table table = overview_table(runs); !table.rows.empty()) blocks[1] = terminal_table(table, color);
  for (const std::string& remark : remarks(runs)) {
    blocks[2] += tinted("note: ", Tone::warning, color) + hanging_lines(remark);
  }
  const std::vector<Finding> failures = failure_findings(runs);
  for (const Finding& failure : failures) {
    for (const std::string& line : failure.lines) {
      blocks[3] += tinted(printable(failure.subject), Tone::bad, color) + ": " + hanging_lines(line);
    }
  }
  blocks.push_back(tinted(tally_text(runs), failures.empty() ? Tone::strong : Tone::bad, color) + '\n');
  std::erase(blocks, "");
  return fmt::to_string(fmt::join(blocks, "\n"));
}

Progress::Progress(std::string label, std::size_t total, std::FILE* stream)
    : label_(std::move(label)),
      total_(total),
      stream_(stream),
      terminal_(takes_escapes(stream)),
      next_(steady_clock::now() + (terminal_ ? terminal_delay : log_period)) {}

Progress::~Progress() { clear(); }

void Progress::update(std::size_t done, std::string_view current) {
  const auto now = steady_clock::now();
  if (now < next_) return;
  next_ = now + (terminal_ ? terminal_period : log_period);
  const std::string count = fmt::format("{}/{} {}", done, total_, printable(current));
  if (!terminal_) {
    put_now(stream_, fmt::format("{} {}\n", printable(label_), count));
    return;
  }
  constexpr std::size_t length = 20;
  std::string bar(std::min(length, length * done / std::max<std::size_t>(total_, 1)), '#');
  bar.resize(length, '.');
  // Wrapping is off while the line is written: a wrapped line could not be taken away.
  put_now(stream_, fmt::format("\r\x1b[K\x1b[?7l{} [{}] {}\x1b[?7h", printable(label_), bar, count));
  shown_ = true;
}

void Progress::clear() {
  if (shown_) put_now(stream_, "\r\x1b[K");
  shown_ = false;
}

}  // namespace omnishadow
