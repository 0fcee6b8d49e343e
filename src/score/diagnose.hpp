#pragma once

#include <optional>
#include <string>

#include "image/image.hpp"

namespace omnishadow {

/// Looks for a slip in how a mask was taken out of another renderer: upside down, mirrored, inverted, shifted
/// by up to 8 pixels, or several of these. If undoing one removes most of the error, says so, as in
/// `looks upside down: put right, its error would be 0.31%, not 24.80%`. Both images are grey and of one
/// size.
std::optional<std::string> diagnose_mask(const Image& golden, const Image& mask);

}  // namespace omnishadow
