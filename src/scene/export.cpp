#include "scene/export.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "image/png.hpp"
#include "scene/transform.hpp"

namespace omnishadow {
namespace {

using Json = nlohmann::json;

// The numbers of a glm vector, or of a matrix column by column.
template <typename Value>
Json numbers_of(const Value& value) {
  const auto* first = glm::value_ptr(value);
  return std::vector(first, first + sizeof(value) / sizeof(*first));
}

std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Appends to an array, and gives the new element's index.
std::size_t append(Json& array, Json element) {
  array.push_back(std::move(element));
  return array.size() - 1;
}

struct ClipPlanes {
  double near;
  double far;
};

ClipPlanes clip_planes(const Scene& scene) {
  const Camera& camera = scene.camera;
  const glm::dvec3 eye = camera.position;
  const double far = 1.01 * glm::length(glm::max(glm::abs(eye - glm::dvec3(scene.bounds.low)),
                                                 glm::abs(eye - glm::dvec3(scene.bounds.high))));
  double nearest = far;
  for (const glm::uvec3& triangle : scene.triangles) {
    // No point of a triangle is nearer than its box, or than its plane.
    const glm::dvec3 a = scene.positions[triangle.x];
    const glm::dvec3 b = scene.positions[triangle.y];
    const glm::dvec3 c = scene.positions[triangle.z];
    const glm::dvec3 normal = glm::cross(b - a, c - a);
    const double to_box =
        glm::distance(eye, glm::clamp(eye, glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))));
    if (to_box >= nearest || normal == glm::dvec3(0)) continue;
    nearest = std::min(nearest, std::max(to_box, std::abs(glm::dot(glm::normalize(normal), eye - a))));
  }
  const glm::dvec2 half = cos_sin(camera.fov / 2.0);
  const double to_corner = half.y / half.x * glm::length(glm::dvec2(camera.size)) / camera.size.y;
  return {std::max(0.9 * nearest / std::sqrt(1 + to_corner * to_corner), 1e-7 * far), far};
}

double fov_in_radians(const Camera& camera) { return camera.fov * (std::numbers::pi / 180); }

double aspect_of(const Camera& camera) { return static_cast<double>(camera.size.x) / camera.size.y; }

glm::dmat4 world_from_camera(const Camera& camera) {
  return compose(camera.position, camera.world_from_view);
}

class GlbWriter {
 public:
  explicit GlbWriter(const Scene& scene) : scene_(scene) {
    root_["asset"] = {{"version", "2.0"}, {"generator", "omnishadow"}};
    root_["extras"]["omnishadow"] = {{"size", numbers_of(scene.camera.size)},
                                     {"origin", numbers_of(scene.origin)},
                                     {"ambient", numbers_of(scene.ambient)},
                                     {"shadow_strength", scene.shadow_strength}};
    root_["scene"] = 0;
    root_["scenes"][0]["name"] = scene.name;
    root_["extensionsUsed"].push_back("KHR_lights_punctual");
    for (const Part& part : scene.parts) add_part(part);
    add_camera(scene.camera);
    for (const Light& light : scene.lights) add_light(light);
    root_["buffers"][0]["byteLength"] = binary_.size();
  }

  std::string bytes() const {
    std::string json = text_of(root_, -1);
    json.append(-json.size() % 4, ' ');
    const std::size_t size = 28 + json.size() + binary_.size();
    if (size > std::numeric_limits<std::uint32_t>::max())
      throw InputError("the scene is past GLB's limit of 4 GiB");
    const auto word = [](std::size_t value) {
      return std::string{static_cast<char>(value), static_cast<char>(value >> 8),
                         static_cast<char>(value >> 16), static_cast<char>(value >> 24)};
    };
    return "glTF" + word(2) + word(size) + word(json.size()) + "JSON" + json + word(binary_.size()) + "BIN" +
           '\0' + binary_;
  }

 private:
  // GL's numbers, which glTF uses.
  static constexpr int gl_unsigned_int = 5125;
  static constexpr int gl_float = 5126;
  static constexpr std::array<int, 3> gl_wraps{10497, 33071, 33648};  // In the order of Wrap.
  static constexpr int gl_linear = 9729;

  std::size_t add_view(const void* data, std::size_t size) {
    const std::size_t offset = binary_.size();
    binary_.append(static_cast<const char*>(data), size).append(-size % 4, '\0');
    return append(root_["bufferViews"], {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", size}});
  }

  std::size_t add_accessor(const void* data, std::size_t count, int components) {
    return append(root_["accessors"],
                  {{"bufferView", add_view(data, 4 * count * components)},
                   {"componentType", components == 1 ? gl_unsigned_int : gl_float},
                   {"count", count},
                   {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)}});
  }

  // The index of `element` in one of the file's arrays, which gains it if it is new.
  std::size_t shared(const std::string& array, const Json& element) {
    const auto [entry, is_new] = indices_.try_emplace(array + element.dump());
    if (is_new) entry->second = append(root_[array], element);
    return entry->second;
  }

  std::size_t image_of(const Image& alpha) {
    const auto [entry, is_new] = images_.try_emplace(&alpha);
    if (!is_new) return entry->second;
    Image rgba = Image::filled(alpha.width, alpha.height, 4, 255);
    for (std::size_t i = 0; i < alpha.bytes.size(); ++i) rgba.bytes[4 * i + 3] = alpha.bytes[i];
    const std::string png = encode_png(rgba);
    return entry->second = append(root_["images"], {{"bufferView", add_view(png.data(), png.size())},
                                                    {"mimeType", "image/png"}});
  }

  std::size_t material_of(const Part& part) {
    Json material{{"doubleSided", true}};
    Json surface{{"baseColorFactor", numbers_of(glm::vec4(part.color, part.cutout ? part.cutout->scale : 1))},
                 {"metallicFactor", 0}};
    if (const std::optional<Cutout>& cutout = part.cutout) {
      const std::size_t sampler = shared("samplers", {{"wrapS", gl_wraps[static_cast<int>(cutout->wrap[0])]},
                                                      {"wrapT", gl_wraps[static_cast<int>(cutout->wrap[1])]},
                                                      {"minFilter", gl_linear},
                                                      {"magFilter", gl_linear}});
      surface["baseColorTexture"]["index"] =
          shared("textures", {{"source", image_of(*cutout->alpha)}, {"sampler", sampler}});
      material["alphaMode"] = "MASK";
      material["alphaCutoff"] = cutout->cutoff;
    }
    material["pbrMetallicRoughness"] = surface;
    return shared("materials", material);
  }

  void add_node(Json node) {
    const std::size_t index = append(root_["nodes"], std::move(node));
    root_["scenes"][0]["nodes"].push_back(index);
  }

  void add_part(const Part& part) {
    const auto first = scene_.triangles.begin() + part.first_triangle;
    std::vector<glm::uvec3> triangles(first, first + part.triangle_count);
    for (glm::uvec3& triangle : triangles) triangle -= part.first_vertex;
    const std::size_t positions = add_accessor(&scene_.positions[part.first_vertex], part.vertex_count, 3);
    root_["accessors"][positions]["min"] = numbers_of(part.bounds.low);
    root_["accessors"][positions]["max"] = numbers_of(part.bounds.high);
    Json primitive{{"indices", add_accessor(triangles.data(), 3 * triangles.size(), 1)},
                   {"material", material_of(part)}};
    primitive["attributes"]["POSITION"] = positions;
    if (part.cutout)
      primitive["attributes"]["TEXCOORD_0"] =
          add_accessor(&scene_.uvs[part.first_vertex], part.vertex_count, 2);
    Json node{{"name", part.name},
              {"mesh", append(root_["meshes"], {{"primitives", Json::array({primitive})}})}};
    node["extras"]["omnishadow"]["casts"] = part.casts;
    add_node(std::move(node));
  }

  void add_camera(const Camera& camera) {
    const ClipPlanes clip = clip_planes(scene_);
    root_["cameras"][0] = {{"type", "perspective"},
                           {"perspective",
                            {{"yfov", fov_in_radians(camera)},
                             {"aspectRatio", aspect_of(camera)},
                             {"znear", clip.near},
                             {"zfar", clip.far}}}};
    add_node({{"name", "camera"}, {"camera", 0}, {"matrix", numbers_of(world_from_camera(camera))}});
  }

  void add_light(const Light& light) {
    const std::size_t index =
        append(root_["extensions"]["KHR_lights_punctual"]["lights"], {{"type", "point"},
                                                                      {"color", numbers_of(light.color)},
                                                                      {"intensity", light.intensity},
                                                                      {"range", light.range}});
    Json node{{"name", "light-" + std::to_string(index)}, {"translation", numbers_of(light.position)}};
    node["extensions"]["KHR_lights_punctual"]["light"] = index;
    node["extras"]["omnishadow"]["shadows"] = light.shadows;
    add_node(std::move(node));
  }

  const Scene& scene_;
  Json root_;
  std::string binary_;
  std::map<std::string, std::size_t> indices_;
  std::map<const Image*, std::size_t> images_;
};

}  // namespace

std::string export_glb(const Scene& scene) { return GlbWriter(scene).bytes(); }

std::string export_json(const Scene& scene) {
  const Camera& camera = scene.camera;
  const ClipPlanes clip = clip_planes(scene);
  const glm::dmat4 world_from_view = world_from_camera(camera);
  Json root{{"format", 1},
            {"name", scene.name},
            {"origin", numbers_of(scene.origin)},
            {"ambient", numbers_of(scene.ambient)},
            {"shadow_strength", scene.shadow_strength},
            {"shadow_size", scene.shadow_size}};
  root["camera"] = {{"size", numbers_of(camera.size)},
                    {"position", numbers_of(camera.position)},
                    {"target", numbers_of(transform_point(world_from_view, {0, 0, -clip.far / 2}))},
                    {"up", numbers_of(camera.world_from_view[1])},
                    {"fov", camera.fov},
                    {"near", clip.near},
                    {"far", clip.far},
                    {"view", numbers_of(glm::inverse(world_from_view))},
                    {"projection", numbers_of(glm::perspectiveRH_NO(fov_in_radians(camera), aspect_of(camera),
                                                                    clip.near, clip.far))}};
  for (const Light& light : scene.lights) {
    root["lights"].push_back({{"position", numbers_of(light.position)},
                              {"range", light.range},
                              {"color", numbers_of(light.color)},
                              {"intensity", light.intensity},
                              {"shadows", light.shadows}});
  }
  return text_of(root, 2) + "\n";
}

}  // namespace omnishadow
