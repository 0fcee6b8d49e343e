#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "result/result.hpp"

namespace omnishadow {

/// The folder, inside the output folder, of the pictures that are named by their content.
constexpr std::string_view shared_pictures = "pictures";

struct PictureFile {
  std::string bytes;
  std::string format;  ///< `png` or `jpeg`.
};

/// Nothing unless `name` is a PNG or JPEG file inside `folder`: a result file from elsewhere must not pull
/// other files into a report that is then published.
std::optional<PictureFile> read_picture(const std::filesystem::path& folder, const std::string& name);

/// The names of a case's pictures in sets that are of use only together, the most telling first: the worst
/// light's golden, mask and diff, then the previews, then the other lights by falling error.
std::vector<std::vector<std::string*>> picture_sets(CaseResult& result);

}  // namespace omnishadow
