#pragma once

#include <filesystem>

#include <tiny_gltf.h>

#include "scene/model.hpp"

namespace omnishadow::gltf {

/// Parses a glTF or GLB file and its buffers, decoding Draco but no image. A required extension that is not
/// supported is an InputError, or a note in `model` where it changes only the colour of surfaces.
tinygltf::Model parse(const std::filesystem::path& path, Model& model);

}  // namespace omnishadow::gltf
