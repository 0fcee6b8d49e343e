#pragma once

#include <string>
#include <vector>

namespace omnishadow {

enum class Tone { plain, good, bad, warning, faint, strong };
enum class Align { left, right };

/// `text` in the tone's colour, or as it is without `color`.
std::string tinted(std::string text, Tone tone, bool color);

struct Column {
  std::string title;
  Align align = Align::left;
};

/// Any text will do: each writer escapes it.
struct Cell {
  std::string text;
  Tone tone = Tone::plain;
};

/// A row may be shorter than the columns. An empty one leaves a blank line in a terminal.
struct Table {
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
};

/// Lines aligned for a fixed-width font, titles first, each ending in a newline.
std::string terminal_table(const Table& table, bool color);

/// The same as a GitHub-flavoured Markdown table.
std::string markdown_table(const Table& table);

}  // namespace omnishadow
