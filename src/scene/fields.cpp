#include "scene/fields.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <glm/glm.hpp>
#include <glm/gtc/color_space.hpp>

#include "base/error.hpp"
#include "base/spelling.hpp"

namespace omnishadow {
namespace {

std::string as_typed(const toml::node& node) {
  if (const auto* text = node.as_string()) return fmt::format("\"{}\"", text->get());
  if (const auto* flag = node.as_boolean()) return fmt::to_string(flag->get());
  if (const auto* whole = node.as_integer()) return fmt::to_string(whole->get());
  if (const auto* number = node.as_floating_point()) return fmt::to_string(number->get());
  if (!node.is_array()) return node.is_table() ? "a table" : "a date or time";
  std::vector<std::string> elements;
  for (const toml::node& element : *node.as_array()) elements.push_back(as_typed(element));
  return fmt::format("[{}]", fmt::join(elements, ", "));
}

}  // namespace

double Field::number() const {
  if (const auto* whole = node_->as_integer()) return static_cast<double>(whole->get());
  if (!node_->is_floating_point()) refuse("a number");
  const double value = node_->as_floating_point()->get();
  if (!std::isfinite(value)) refuse("a finite number");
  if (std::abs(value) >= 1e30) refuse("between -1e30 and 1e30");
  return value;
}

double Field::positive() const {
  if (static_cast<float>(number()) <= 0) refuse("positive");
  return number();
}

double Field::between(double low, double high) const {
  if (number() < low || number() > high) refuse(fmt::format("from {} to {}", low, high));
  return number();
}

int Field::whole(int low, int high) const {
  if (number() != std::floor(number())) refuse("a whole number");
  if (number() < low || number() > high) refuse(fmt::format("from {} to the limit of {}", low, high));
  return static_cast<int>(number());
}

bool Field::flag() const {
  if (!node_->is_boolean()) refuse("true or false, without quotes");
  return node_->as_boolean()->get();
}

std::string Field::text() const {
  if (!node_->is_string()) refuse("text in quotes");
  return node_->as_string()->get();
}

std::string Field::word(std::string_view what, const std::vector<std::string>& choices) const {
  if (!std::ranges::contains(choices, text())) fail(unknown_word(what, text(), choices));
  return text();
}

std::filesystem::path Field::path() const {
  if (text().empty()) refuse("a file's name");
  return file_->parent_path() / text();
}

glm::dvec3 Field::vector() const {
  const std::vector<Field> parts = list();
  if (parts.size() != 3) refuse("three numbers in brackets");
  return {parts[0].number(), parts[1].number(), parts[2].number()};
}

glm::dvec3 Field::vector_or_number() const { return node_->is_array() ? vector() : glm::dvec3(number()); }

glm::vec3 Field::color(double most) const {
  if (node_->is_string()) {
    const std::string hex = text();
    const char* end = hex.data() + hex.size();
    unsigned rgb = 0;
    if (hex.size() != 7 || hex[0] != '#' || std::from_chars(&hex[1], end, rgb, 16).ptr != end) {
      refuse("[r, g, b] or \"#rrggbb\"");
    }
    return glm::convertSRGBToLinear(glm::vec3(rgb >> 16, rgb >> 8 & 255, rgb & 255) / 255.0F);
  }
  const glm::dvec3 value = vector_or_number();
  if (value != glm::clamp(value, 0.0, most)) refuse(fmt::format("from 0 to {} in each channel", most));
  return value;
}

std::vector<glm::vec3> Field::colors(double most) const {
  const std::vector<Field> parts = list();
  if (parts.empty() || parts[0].node_->is_number()) return {color(most)};
  std::vector<glm::vec3> values(parts.size());
  std::ranges::transform(parts, values.begin(), [&](const Field& part) { return part.color(most); });
  return values;
}

std::vector<Field> Field::list() const {
  if (!node_->is_array()) return {*this};
  std::vector<Field> elements;
  for (const toml::node& element : *node_->as_array()) elements.emplace_back(element, key_, *file_);
  return elements;
}

void Field::allow(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : table()) {
    if (std::ranges::contains(keys, key.str())) continue;
    throw InputError(fmt::format("{}:{}: {}", file_->string(), key.source().begin.line,
                                 unknown_word(key_.empty() ? "key" : key_ + " key", key.str(), keys)));
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  const toml::node* member = table().get(key);
  if (member == nullptr) return {};
  return Field(*member, key_of(key), *file_);
}

Field Field::require(std::string_view key) const {
  const std::optional<Field> member = find(key);
  if (!member) fail(key_of(key) + " is missing");
  return *member;
}

std::string Field::place() const { return fmt::format("{}:{}", file_->string(), node_->source().begin.line); }

void Field::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", place(), message));
}

void Field::refuse(std::string_view wanted) const {
  fail(fmt::format("{} must be {}, got {}", key_, wanted, as_typed(*node_)));
}

const toml::table& Field::table() const {
  if (!node_->is_table()) refuse("one table");
  return *node_->as_table();
}

std::string Field::key_of(std::string_view member) const {
  return key_.empty() ? std::string(member) : fmt::format("{}.{}", key_, member);
}

toml::table parse_toml(std::string_view text, const std::filesystem::path& file) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: not valid TOML: {}", file.string(), error.source().begin.line,
                                 error.description()));
  }
}

void require_file(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_directory(file, error))
    throw InputError(fmt::format("{} is a folder, not a file", file.string()));
  if (fs::exists(file, error)) return;
  std::vector<std::string> neighbours;
  for (const fs::directory_entry& entry :
       fs::directory_iterator(file.has_parent_path() ? file.parent_path() : ".", error)) {
    neighbours.push_back(entry.path().filename().string());
  }
  std::ranges::sort(neighbours);
  const std::optional<std::string> nearest = nearest_word(file.filename().string(), neighbours);
  throw InputError(fmt::format("{}: no such file{}", file.string(),
                               nearest ? fmt::format("; did you mean \"{}\"?", *nearest) : ""));
}

}  // namespace omnishadow
