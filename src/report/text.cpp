#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cwchar>

namespace omnishadow {
namespace {

struct Letter {
  char32_t code = 0;
  std::size_t bytes = 0;  ///< 0 if the text does not start with valid UTF-8.
};

Letter first_letter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {lead, 1};
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < bytes) return {};
  char32_t code = lead & (0x7FU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return {};
    code = code << 6 | (next & 0x3F);
  }
  constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  if (code < least[bytes] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return {};
  return {code, bytes};
}

/// C1 controls, line and paragraph separators, direction overrides, and the two code points that XML forbids.
bool acts_on_text(char32_t code) {
  return (code >= 0x80 && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

std::string spell_out(std::string_view text, std::string_view kept_controls) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, bytes] = first_letter(text);
    if (bytes == 0 || code == 0x7F || (code < 0x20 && !kept_controls.contains(text[0]))) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (acts_on_text(code)) {
      safe += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
    } else {
      safe += text.substr(0, bytes);
    }
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return safe;
}

bool is_word_byte(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Whether Markdown could read the character at `i` as markup, or as the start of a link.
bool is_markup(std::string_view text, std::size_t i) {
  const std::string_view before = text.substr(0, i);
  const std::string_view after = text.substr(i + 1);
  switch (text[i]) {
    case '_':
      return before.empty() || after.empty() || !is_word_byte(before.back()) || !is_word_byte(after.front());
    case ':':
      return after.starts_with("//");
    case '.':
    case ')':
      return before.ends_with("www") || (after.starts_with(' ') && text.find_first_not_of("0123456789") == i);
    case '-':
    case '+':
      return before.empty();
    default:
      return std::string_view("\\`*[]|~#$@").contains(text[i]);
  }
}

}  // namespace

std::string printable(std::string_view text) { return spell_out(text, ""); }

std::string printable_lines(std::string_view text) { return spell_out(text, "\n\t"); }

int display_width(std::string_view text) {
  // The C library knows which letters are wide, but only under a UTF-8 locale.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t previous = uselocale(utf8);
  int width = 0;
  while (!text.empty()) {
    const auto [code, bytes] = first_letter(text);
    const int columns = wcwidth(static_cast<wchar_t>(code));
    width += columns < 0 ? 1 : columns;
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  uselocale(previous);
  return width;
}

std::string xml_text(std::string_view text) {
  std::string safe;
  for (const char c : printable_lines(text)) {
    if (c == '&') {
      safe += "&amp;";
    } else if (c == '<') {
      safe += "&lt;";
    } else if (c == '>') {
      safe += "&gt;";
    } else if (std::string_view("\"'\n\t").contains(c)) {
      safe += fmt::format("&#{};", static_cast<int>(c));
    } else {
      safe += c;
    }
  }
  return safe;
}

std::string markdown_text(std::string_view text) {
  const std::string shown = printable(text);
  std::string safe;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (is_markup(shown, i)) safe += '\\';
    safe += std::string_view("&<>").contains(shown[i]) ? xml_text(shown.substr(i, 1)) : shown.substr(i, 1);
  }
  return safe;
}

std::string percent_text(double fraction) { return fmt::format("{:.3f}%", fraction * 100); }

std::string milliseconds_text(double milliseconds) {
  const int decimals = milliseconds < 1 ? 3 : milliseconds < 10 ? 2 : milliseconds < 100 ? 1 : 0;
  return fmt::format("{:.{}f}", milliseconds, decimals);
}

std::string count_text(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

}  // namespace omnishadow
