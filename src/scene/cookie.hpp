#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "scene/scene.hpp"

namespace omnishadow {

constexpr std::string_view built_in_cookie = "lantern";

/// Panes of coloured glass between dark bars, with a colour for each face so that a turn shows.
Cookie lantern_cookie();

/// Reads one image for all six faces, or one for each. Throws InputError.
Cookie read_cookie(const std::vector<std::filesystem::path>& files);

}  // namespace omnishadow
