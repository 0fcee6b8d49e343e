#pragma once

#include <string>
#include <string_view>

namespace omnishadow {

/// A 128-bit content hash (XXH3), as 32 hex digits.
std::string hash_of(std::string_view bytes);

}  // namespace omnishadow
