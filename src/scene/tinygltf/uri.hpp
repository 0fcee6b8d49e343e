#pragma once

#include <string>

namespace omnishadow {

/// Undoes a glTF URI's escapes, as tinygltf does for buffers.
std::string file_name_of_uri(const std::string& uri);

}  // namespace omnishadow
