#include <algorithm>
#include <numbers>

#include "image/png.hpp"
#include "scene/gltf_data.hpp"
#include "scene/tinygltf/uri.hpp"
#include "scene/transform.hpp"

namespace omnishadow::gltf {
namespace {

Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

// KHR_texture_transform; the identity for a null value.
glm::dmat3x2 texture_transform(const tinygltf::Value& transform) {
  const tinygltf::Value& scale = member(transform, "scale");
  const tinygltf::Value& offset = member(transform, "offset");
  const glm::dvec2 turn = cos_sin(number_or(member(transform, "rotation"), 0) * (180 / std::numbers::pi));
  return {glm::dvec2(turn.x, -turn.y) * number_or(scale, 0, 1),
          glm::dvec2(turn.y, turn.x) * number_or(scale, 1, 1),
          glm::dvec2(number_or(offset, 0, 0), number_or(offset, 1, 0))};
}

struct BaseColor {
  glm::vec4 factor{1};
  int texture = -1;
  int uv_set = 0;
  tinygltf::Value transform;
};

BaseColor base_color_of(const tinygltf::Material& material) {
  BaseColor base;
  const tinygltf::Value& glossy = member(material.extensions, "KHR_materials_pbrSpecularGlossiness");
  if (glossy.IsObject()) {
    const tinygltf::Value& texture = member(glossy, "diffuseTexture");
    for (int i = 0; i < 4; ++i) base.factor[i] = number_or(member(glossy, "diffuseFactor"), i, 1);
    base.texture = index_or(member(texture, "index"), -1);
    base.uv_set = index_or(member(texture, "texCoord"), 0);
    base.transform = member(member(texture, "extensions"), "KHR_texture_transform");
    return base;
  }
  const tinygltf::PbrMetallicRoughness& metal = material.pbrMetallicRoughness;
  for (int i = 0; i < 4 && metal.baseColorFactor.size() == 4; ++i) base.factor[i] = metal.baseColorFactor[i];
  base.texture = metal.baseColorTexture.index;
  base.uv_set = metal.baseColorTexture.texCoord;
  base.transform = member(metal.baseColorTexture.extensions, "KHR_texture_transform");
  return base;
}

Image alpha_channel(const Image& rgba) {
  Image alpha = Image::filled(rgba.width, rgba.height);
  for (std::size_t i = 0; i < alpha.bytes.size(); ++i) alpha.bytes[i] = rgba.bytes[4 * i + 3];
  return alpha;
}

}  // namespace

const Surface& Surfaces::of(int material) {
  if (!surfaces_.contains(material)) {
    surfaces_[material] = material == -1 ? Surface() : read(item(file_.materials, material, "material"));
  }
  return surfaces_[material];
}

Surface Surfaces::read(const tinygltf::Material& source) {
  const BaseColor base = base_color_of(source);
  Surface surface{.material = {.name = source.name, .color = glm::clamp(glm::vec3(base.factor), 0.0F, 1.0F)}};
  if (source.alphaMode != "MASK" && source.alphaMode != "BLEND") return surface;

  const auto cutoff = static_cast<float>(source.alphaMode == "MASK" ? source.alphaCutoff : 0.5);
  surface.invisible = base.factor.a < cutoff;
  if (surface.invisible || base.texture < 0) return surface;
  surface.uv_attribute =
      fmt::format("TEXCOORD_{}", index_or(member(base.transform, "texCoord"), base.uv_set));
  surface.texture_from_uv = texture_transform(base.transform);
  try {
    cut_out(surface, base.texture, base.factor.a, cutoff);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("material \"{}\" needs its texture's alpha to cut holes: {}", source.name, error.what()));
  }
  return surface;
}

void Surfaces::cut_out(Surface& surface, int texture_index, float scale, float cutoff) {
  const tinygltf::Texture& texture = item(file_.textures, texture_index, "texture");
  if (texture.source < 0 && !texture.extensions.empty()) {
    throw InputError(fmt::format("{} is not supported; use a PNG", texture.extensions.begin()->first));
  }
  Cutout cutout{.alpha = alpha_of(texture.source), .scale = scale, .cutoff = cutoff};
  if (std::ranges::min(cutout.alpha->bytes) / 255.0F * scale >= cutoff) return;  // It cuts nothing.
  if (texture.sampler >= 0) {
    const tinygltf::Sampler& sampler = item(file_.samplers, texture.sampler, "sampler");
    cutout.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
  }
  surface.material.cutout = cutout;
}

std::shared_ptr<const Image> Surfaces::alpha_of(int image) {
  std::shared_ptr<const Image>& alpha = alphas_[image];
  if (alpha) return alpha;
  const tinygltf::Image& source = item(file_.images, image, "image");
  const std::filesystem::path path = folder_ / file_name_of_uri(source.uri);
  Image rgba;
  if (source.mimeType == "image/jpeg" || extension_of(path) == ".jpg" || extension_of(path) == ".jpeg") {
    rgba = Image::filled(1, 1, 4, 255);  // A JPEG has no alpha, so it may as well be missing.
  } else if (!source.uri.empty()) {
    rgba = read_image(path, 4);
  } else {
    const std::string_view inline_bytes(reinterpret_cast<const char*>(source.image.data()),
                                        source.image.size());
    rgba = decode_image(source.bufferView >= 0 ? bytes_of_view(file_, source.bufferView) : inline_bytes, 4,
                        fmt::format("image {}", image));
  }
  return alpha = std::make_shared<const Image>(alpha_channel(rgba));
}

}  // namespace omnishadow::gltf
