#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace omnishadow {

/// Valid UTF-8 that can only show itself: control characters, marks that reorder text and stray bytes become
/// `\x1b` or `\u202e`. The other functions here start from this.
std::string printable(std::string_view text);
/// The same, but line ends and tabs stay.
std::string printable_lines(std::string_view text);

/// How many columns printable text takes in a terminal.
int display_width(std::string_view text);

/// For an element's content or a quoted attribute, in XML or HTML.
std::string xml_text(std::string_view text);
/// For one line of Markdown, or a table's cell.
std::string markdown_text(std::string_view text);

/// 0.0037 as `0.370%`.
std::string percent_text(double fraction);
/// Three significant digits or more, with no unit: `0.412`, `4.12`, `41.2`, `4120`.
std::string milliseconds_text(double milliseconds);
/// 95640 as `95,640`.
std::string count_text(std::uint64_t count);

}  // namespace omnishadow
