#pragma once

#include <functional>

#include "spec/spec.hpp"

namespace omnishadow {

/// A key, with how its value is read and written.
struct KeyRow {
  Key key;
  std::function<void(Spec&, std::string_view)> parse;  ///< Throws InputError.
  std::function<std::string(const Spec&)> format;
};

const std::vector<KeyRow>& key_rows();

/// Throws InputError for a name that is no key.
const KeyRow& key_row(std::string_view name);

}  // namespace omnishadow
