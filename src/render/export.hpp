#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "spec/spec.hpp"

namespace omnishadow {

/// The first line of an export's README.md.
constexpr std::string_view export_title = "# Point-light shadow shaders from omnishadow";

/// A technique as stand-alone GLSL with a page on its uniforms and state: each file's relative path and text.
/// `shaders` is as for Device. Needs no context.
std::map<std::string, std::string> export_shaders(const Spec& spec,
                                                  const std::filesystem::path& shaders = {});

}  // namespace omnishadow
