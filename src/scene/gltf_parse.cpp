#include "scene/gltf_parse.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/files.hpp"

namespace omnishadow::gltf {
namespace {

constexpr std::array<std::string_view, 6> supported_extensions{
    "EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression", "KHR_lights_punctual",
    "KHR_mesh_quantization",   "KHR_texture_transform",      "KHR_materials_pbrSpecularGlossiness"};

constexpr std::array<std::string_view, 4> colour_extension_prefixes{"KHR_materials_", "KHR_texture_basisu",
                                                                    "EXT_texture_webp", "EXT_texture_avif"};

// Keeps the bytes of an image from a data URI, which tinygltf would drop; the others can be found again.
bool keep_encoded_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/,
                        std::string* /*warning*/, int /*width*/, int /*height*/, const unsigned char* bytes,
                        int size, void* /*user*/) {
  if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
  return true;
}

void check_extensions(const tinygltf::Model& file, Model& model) {
  for (const std::string& name : file.extensionsRequired) {
    if (std::ranges::contains(supported_extensions, name)) continue;
    if (std::ranges::none_of(colour_extension_prefixes,
                             [&](auto prefix) { return name.starts_with(prefix); })) {
      throw InputError(fmt::format("it requires the glTF extension {}, which is not supported", name));
    }
    model.note(fmt::format("ignored the required extension {}, which does not change shadows", name));
  }
}

}  // namespace

tinygltf::Model parse(const std::filesystem::path& path, Model& model) {
  const std::string bytes = read_file(path);
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError("it is a Git LFS pointer: run git lfs pull");
  if (bytes.size() > std::numeric_limits<unsigned>::max())
    throw InputError("it is past glTF's limit of 4 GiB");
  const auto size = static_cast<unsigned>(bytes.size());
  const std::string folder = path.parent_path().string();
  tinygltf::TinyGLTF reader;
  reader.SetImageLoader(keep_encoded_image, nullptr);
  tinygltf::Model file;
  std::string error;
  std::string warning;
  bool parsed = false;
  try {
    parsed =
        bytes.starts_with("glTF")
            ? reader.LoadBinaryFromMemory(&file, &error, &warning,
                                          reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
            : reader.LoadASCIIFromString(&file, &error, &warning, bytes.data(), size, folder);
  } catch (const std::logic_error& thrown) {
    error = thrown.what();
  }
  check_extensions(file, model);  // First, because a missing extension is often why the parse failed.
  // tinygltf drops Draco's own error, and then finds the indices missing.
  if (!parsed && std::ranges::contains(file.extensionsRequired, "KHR_draco_mesh_compression") &&
      error.contains("invalid bufferView")) {
    throw InputError("its Draco data is damaged");
  }
  if (!parsed)
    throw InputError("not valid glTF: " + error.substr(0, std::min<std::size_t>(error.find('\n'), 300)));
  if (!file.asset.version.starts_with("2.")) {
    throw InputError(fmt::format("it is glTF {}, and only version 2 is supported", file.asset.version));
  }
  return file;
}

}  // namespace omnishadow::gltf
