#include "report/overview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/lines.hpp"
#include "report/text.hpp"
#include "result/json.hpp"

namespace omnishadow {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 3> phase_titles{
    {{"shadow_pass", "shadow ms"}, {"sampling", "sampling ms"}, {"frame", "frame ms"}}};

Cell status_cell(const CaseResult& result) {
  const Tone tone = is_failure(result)                     ? Tone::bad
                    : result.status == Status::pass        ? Tone::good
                    : result.status == Status::unsupported ? Tone::warning
                                                           : Tone::faint;
  return {std::string(name_of(result.status)), tone};
}

Cell score_cell(const std::optional<Scores>& scores, double Scores::* field) {
  if (!scores) return {};
  const double value = (*scores).*field;
  return {percent_text(value), value == 0 ? Tone::faint : Tone::plain};
}

Cell time_cell(const CaseResult& result, std::string_view phase) {
  const auto time = std::ranges::find(result.times, phase, &PhaseTime::phase);
  return {time == result.times.end() ? "" : milliseconds_text(time->median)};
}

/// Which of a case's figures the table shows.
enum class Detail { all, headline };

void add_columns(Table& table, const std::string& prefix, Detail detail) {
  table.columns.push_back({prefix + "status"});
  for (const auto& [name, field] : score_fields) {
    if (detail == Detail::all || field == &Scores::error)
      table.columns.push_back({prefix + name, Align::right});
  }
  if (detail == Detail::all) table.columns.push_back({"budget", Align::right});
  for (const auto& [phase, title] : phase_titles) table.columns.push_back({prefix + title, Align::right});
}

std::vector<Cell> case_cells(const CaseResult& result, Detail detail) {
  std::vector<Cell> cells{status_cell(result)};
  for (const auto& [name, field] : score_fields) {
    if (detail == Detail::all || field == &Scores::error) cells.push_back(score_cell(result.scores, field));
  }
  if (detail == Detail::all) cells.push_back(score_cell(result.budget, &Scores::error));
  for (const auto& [phase, title] : phase_titles) cells.push_back(time_cell(result, phase));
  return cells;
}

void drop_empty_columns(Table& table) {
  for (auto i = static_cast<std::ptrdiff_t>(table.columns.size()) - 1; i >= 0; --i) {
    if (std::ranges::any_of(table.rows,
                            [&](const auto& row) { return !row.empty() && !row[i].text.empty(); })) {
      continue;
    }
    table.columns.erase(table.columns.begin() + i);
    for (std::vector<Cell>& row : table.rows) {
      if (!row.empty()) row.erase(row.begin() + i);
    }
  }
}

std::string subject_of(const std::vector<RunResult>& runs, std::size_t index, std::string_view name) {
  return runs.size() == 1 ? std::string(name) : fmt::format("{} ({})", name, run_letter(index));
}

std::string case_name(const CaseResult& result) { return result.scene + " / " + result.technique; }

/// A message may name its case already.
std::string without_subject(const CaseResult& result, const std::string& message) {
  const std::string prefix = case_name(result) + ": ";
  return message.starts_with(prefix) ? message.substr(prefix.size()) : message;
}

}  // namespace

bool is_failure(const CaseResult& result) {
  return result.status == Status::fail || result.status == Status::crashed;
}

std::string run_letter(std::size_t index) {
  return index < 26 ? std::string(1, static_cast<char>('A' + index)) : std::to_string(index + 1);
}

std::string run_title(const std::vector<RunResult>& runs, std::size_t index) {
  const std::optional<ContextInfo>& context = runs[index].context;
  const std::string driver = context ? fmt::format("{}, {} ({} on {})", context->renderer, context->version,
                                                   context->api, context->platform)
                                     : "No GL context";
  return runs.size() == 1 ? driver : run_letter(index) + ": " + driver;
}

Table overview_table(const std::vector<RunResult>& runs) {
  const Detail detail = runs.size() == 1 ? Detail::all : Detail::headline;
  Table table{.columns = {{"scene"}, {"technique"}}};
  std::vector<std::ptrdiff_t> first_column;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    first_column.push_back(std::ssize(table.columns));
    add_columns(table, runs.size() == 1 ? "" : run_letter(i) + " ", detail);
  }

  std::vector<std::string> scenes;
  std::map<std::string, std::vector<std::vector<Cell>>> rows_of;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const CaseResult& result : runs[i].results) {
      auto& rows = rows_of[result.scene];
      if (rows.empty()) scenes.push_back(result.scene);
      auto row = std::ranges::find_if(rows, [&](const std::vector<Cell>& cells) {
        return cells[1].text == result.technique && cells[first_column[i]].text.empty();
      });
      if (row == rows.end()) {
        row = rows.insert(row, {{result.scene}, {result.technique}});
        row->resize(table.columns.size());
      }
      std::ranges::copy(case_cells(result, detail), row->begin() + first_column[i]);
    }
  }
  for (const std::string& scene : scenes) {
    const auto& rows = rows_of[scene];
    if (!table.rows.empty() && rows.size() > 1) table.rows.emplace_back();
    table.rows.append_range(rows);
  }
  if (!table.rows.empty()) drop_empty_columns(table);
  return table;
}

std::vector<Finding> failure_findings(const std::vector<RunResult>& runs) {
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    for (const CaseResult& result : runs[i].results) {
      if (!is_failure(result)) continue;
      Finding& finding = findings.emplace_back(Finding{subject_of(runs, i, case_name(result))});
      for (const std::string& message : result.messages)
        finding.lines.push_back(without_subject(result, message));
      if (finding.lines.empty()) finding.lines.emplace_back(name_of(result.status));
    }
  }
  return findings;
}

std::vector<std::string> remarks(const std::vector<RunResult>& runs) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    add_new(lines, runs[i].notes);
    for (const CaseResult& result : runs[i].results) {
      if (is_failure(result)) continue;
      // A missing feature is the same in every scene, so it is told once.
      const std::string subject = result.status == Status::unsupported
                                      ? subject_of(runs, i, result.technique) + " is unsupported"
                                      : subject_of(runs, i, case_name(result));
      for (const std::string& message : result.messages)
        add_new(lines, {subject + ": " + without_subject(result, message)});
    }
  }
  return lines;
}

std::string tally_text(const std::vector<RunResult>& runs) {
  constexpr std::array<std::pair<Status, const char*>, 5> words{{{Status::fail, "failed"},
                                                                 {Status::crashed, "crashed"},
                                                                 {Status::pass, "passed"},
                                                                 {Status::unbudgeted, "unbudgeted"},
                                                                 {Status::unsupported, "unsupported"}}};
  std::vector<std::string> parts;
  std::ptrdiff_t total = 0;
  for (const auto& [status, word] : words) {
    std::ptrdiff_t count = 0;
    for (const RunResult& run : runs) count += std::ranges::count(run.results, status, &CaseResult::status);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, word));
    total += count;
  }
  if (total == 0) return "No cases";
  return fmt::format("{} {}: {}", total, total == 1 ? "case" : "cases", fmt::join(parts, ", "));
}

}  // namespace omnishadow
