#include <fmt/format.h>

#include <algorithm>

#include "report/overview.hpp"
#include "report/text.hpp"
#include "report/writers.hpp"

namespace omnishadow {
namespace {

// GitHub refuses a job summary of more than 1 MiB.
constexpr std::size_t most_items = 100;
constexpr std::size_t most_item_bytes = 600;
constexpr std::size_t most_rows = 2000;
/// A longer table starts folded.
constexpr std::size_t open_rows = 30;

std::string one_line(const std::string& text) {
  std::string line = text.substr(0, most_item_bytes);
  std::ranges::replace(line, '\n', ' ');
  return markdown_text(line) + (text.size() > most_item_bytes ? "…" : "");
}

std::string the_rest(std::size_t count, std::size_t shown) {
  return count > shown ? fmt::format("\n{} more are in report.html.\n", count - shown) : "";
}

std::string list_section(std::string_view title, const std::vector<std::string>& items) {
  if (items.empty()) return "";
  std::string text = fmt::format("\n### {}\n\n", title);
  for (std::size_t i = 0; i < std::min(items.size(), most_items); ++i) text += "- " + items[i] + '\n';
  return text + the_rest(items.size(), most_items);
}

std::string table_section(Table table) {
  std::erase_if(table.rows, [](const std::vector<Cell>& row) { return row.empty(); });
  const std::size_t rows = table.rows.size();
  if (rows == 0) return "";
  table.rows.resize(std::min(rows, most_rows));
  const std::string body = markdown_table(table) + the_rest(rows, most_rows);
  if (rows <= open_rows) return "\n### Results\n\n" + body;
  return fmt::format("\n### Results\n\n<details><summary>All {} rows</summary>\n\n{}\n</details>\n", rows,
                     body);
}

}  // namespace

std::string summary_markdown(const std::vector<RunResult>& runs) {
  std::string text = fmt::format("## omnishadow: {}\n\n", tally_text(runs));
  for (std::size_t i = 0; i < runs.size(); ++i) text += "- " + one_line(run_title(runs, i)) + '\n';

  std::vector<std::string> failures;
  for (const Finding& failure : failure_findings(runs)) {
    failures.push_back(fmt::format("**{}**: {}", one_line(failure.subject),
                                   one_line(fmt::to_string(fmt::join(failure.lines, "; ")))));
  }
  std::vector<std::string> notes = remarks(runs);
  std::ranges::transform(notes, notes.begin(), one_line);
  return text + list_section("Failures", failures) + table_section(overview_table(runs)) +
         list_section("Notes", notes);
}

}  // namespace omnishadow
