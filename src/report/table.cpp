#include "report/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "report/text.hpp"

namespace omnishadow {
namespace {

std::vector<Cell> title_row(const Table& table) {
  std::vector<Cell> row;
  row.reserve(table.columns.size());
  for (const Column& column : table.columns) row.push_back({column.title, Tone::strong});
  return row;
}

std::string markdown_row(const std::vector<Cell>& row, std::size_t columns) {
  std::string line = "|";
  for (std::size_t i = 0; i < columns; ++i) {
    const std::string text = i < row.size() ? markdown_text(row[i].text) : "";
    line += fmt::format(" {0}{1}{0} |", !text.empty() && row[i].tone == Tone::bad ? "**" : "", text);
  }
  return line + '\n';
}

}  // namespace

std::string tinted(std::string text, Tone tone, bool color) {
  constexpr std::array codes{"", "32", "1;31", "33", "2", "1"};
  if (!color || tone == Tone::plain || text.empty()) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

std::string terminal_table(const Table& table, bool color) {
  std::vector<std::vector<Cell>> rows = table.rows;
  rows.insert(rows.begin(), title_row(table));
  std::vector<int> widths(table.columns.size());
  for (std::vector<Cell>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i].text = printable(row[i].text);
      widths.at(i) = std::max(widths.at(i), display_width(row[i].text));
    }
  }

  std::string text;
  for (const std::vector<Cell>& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string gap(widths[i] - display_width(row[i].text), ' ');
      const std::string cell = tinted(row[i].text, row[i].tone, color);
      line += table.columns[i].align == Align::left ? cell + gap : gap + cell;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string markdown_table(const Table& table) {
  std::string text = markdown_row(title_row(table), table.columns.size()) + '|';
  for (const Column& column : table.columns) text += column.align == Align::left ? "---|" : "--:|";
  text += '\n';
  for (const std::vector<Cell>& row : table.rows) {
    if (!row.empty()) text += markdown_row(row, table.columns.size());
  }
  return text;
}

}  // namespace omnishadow
