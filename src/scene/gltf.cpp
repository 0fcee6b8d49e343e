#include <algorithm>
#include <numbers>

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/gtc/vec1.hpp>

#include "scene/gltf_data.hpp"
#include "scene/gltf_parse.hpp"
#include "scene/transform.hpp"

namespace omnishadow::gltf {
namespace {

glm::dmat3 rotation_from_quaternion(glm::dvec4 xyzw) {
  return glm::mat3_cast(glm::normalize(glm::dquat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)));
}

glm::dmat4 parent_from_node(const tinygltf::Node& node) {
  if (node.matrix.size() == 16) return glm::make_mat4(node.matrix.data());
  return compose(node.translation.size() == 3 ? glm::make_vec3(node.translation.data()) : glm::dvec3(0),
                 node.rotation.size() == 4 ? rotation_from_quaternion(glm::make_vec4(node.rotation.data()))
                                           : glm::dmat3(1),
                 node.scale.size() == 3 ? glm::make_vec3(node.scale.data()) : glm::dvec3(1));
}

// What `export_glb` writes for the things that glTF has no word for.
const tinygltf::Value& extra(const tinygltf::Value& extras, const char* key) {
  return member(member(extras, "omnishadow"), key);
}

bool is_not_false(const tinygltf::Value& flag) { return !flag.IsBool() || flag.Get<bool>(); }

std::size_t triangles_in(int mode, std::size_t corners) {
  if (mode == TINYGLTF_MODE_TRIANGLES) return corners / 3;
  const bool joined = mode == TINYGLTF_MODE_TRIANGLE_STRIP || mode == TINYGLTF_MODE_TRIANGLE_FAN;
  return joined && corners > 2 ? corners - 2 : 0;
}

glm::uvec3 corners_of(int mode, unsigned triangle) {
  if (mode == TINYGLTF_MODE_TRIANGLE_FAN) return {triangle + 1, triangle + 2, 0};
  if (mode == TINYGLTF_MODE_TRIANGLE_STRIP)
    return triangle + glm::uvec3(0, 1 + triangle % 2, 2 - triangle % 2);
  return 3 * triangle + glm::uvec3(0, 1, 2);
}

int attribute_of(const std::map<std::string, int>& attributes, const std::string& name) {
  const auto found = attributes.find(name);
  return found == attributes.end() ? -1 : found->second;
}

// Walks the default scene, and gathers what it draws into a model.
class Walk {
 public:
  Walk(const tinygltf::Model& file, const std::filesystem::path& folder, Model& model)
      : file_(file), model_(model), surfaces_(file, folder) {}

  void run() {
    std::vector<bool> seen(file_.nodes.size());
    std::vector<Visit> waiting;
    const auto queue = [&](const std::vector<int>& nodes, const glm::dmat4& from,
                           const std::vector<std::string>& above) {
      for (std::size_t i = nodes.size(); i-- > 0;) waiting.push_back({nodes[i], from, above});
    };
    queue(roots(), glm::dmat4(1), {});
    while (!waiting.empty()) {
      Visit visit = std::move(waiting.back());
      waiting.pop_back();
      const tinygltf::Node& node = item(file_.nodes, visit.node, "node");
      if (seen[visit.node])
        throw InputError(fmt::format("node {} is its own child, or has two parents", visit.node));
      seen[visit.node] = true;
      visit.model_from_node *= parent_from_node(node);
      if (node.mesh >= 0) add_pieces(node, visit);
      if (node.camera >= 0) add_camera(node.camera, visit.model_from_node);
      const int light = index_or(member(member(node.extensions, "KHR_lights_punctual"), "light"), -1);
      if (light >= 0) add_light(node, item(file_.lights, light, "light"), visit.model_from_node);
      if (!node.name.empty()) visit.names_above.push_back(node.name);
      queue(node.children, visit.model_from_node, visit.names_above);
    }
    // Only now is the whole count known to be within the limit.
    for (const auto& [primitive, weights] : wanted_) model_.meshes.push_back(read_mesh(*primitive, *weights));
  }

 private:
  struct Visit {
    int node;
    glm::dmat4 model_from_node;  // The parent's, until the node is visited.
    std::vector<std::string> names_above;
  };
  using Morphed = std::pair<const tinygltf::Primitive*, const std::vector<double>*>;

  std::vector<int> roots() const {
    if (!file_.scenes.empty()) return item(file_.scenes, std::max(file_.defaultScene, 0), "scene").nodes;
    std::vector<bool> is_child(file_.nodes.size());
    for (const tinygltf::Node& node : file_.nodes) {
      for (const int child : node.children)
        is_child[&item(file_.nodes, child, "node") - file_.nodes.data()] = true;
    }
    std::vector<int> nodes;
    for (std::size_t node = 0; node < is_child.size(); ++node) {
      if (!is_child[node]) nodes.push_back(static_cast<int>(node));
    }
    return nodes;
  }

  std::size_t triangle_count(const tinygltf::Primitive& primitive) const {
    const int positions = attribute_of(primitive.attributes, "POSITION");
    if (positions < 0) return 0;
    const int corners = primitive.indices >= 0 ? primitive.indices : positions;
    return triangles_in(primitive.mode, item(file_.accessors, corners, "accessor").count);
  }

  Mesh read_mesh(const tinygltf::Primitive& primitive, const std::vector<double>& weights) {
    const int positions = attribute_of(primitive.attributes, "POSITION");
    if (primitive.extensions.contains("KHR_draco_mesh_compression") &&
        file_.accessors[positions].bufferView < 0) {
      throw InputError("its Draco data is damaged");
    }
    Mesh mesh{.positions = read_accessor<glm::vec3>(file_, positions)};
    const auto read_for_each_vertex = [&]<typename Element>(int accessor, std::vector<Element>& elements) {
      elements = read_accessor<Element>(file_, accessor);
      if (elements.size() != mesh.positions.size()) {
        throw InputError(fmt::format("accessor {} does not have one element for each vertex", accessor));
      }
    };
    for (std::size_t target = 0; target < std::min(weights.size(), primitive.targets.size()); ++target) {
      const int accessor = attribute_of(primitive.targets[target], "POSITION");
      std::vector<glm::vec3> moves;
      if (accessor >= 0 && weights[target] != 0) read_for_each_vertex(accessor, moves);
      for (std::size_t i = 0; i < moves.size(); ++i)
        mesh.positions[i] += static_cast<float>(weights[target]) * moves[i];
    }

    const Surface& surface = surfaces_.of(primitive.material);
    if (surface.material.cutout) {
      const int accessor = attribute_of(primitive.attributes, surface.uv_attribute);
      mesh.uvs.resize(mesh.positions.size(), glm::vec2(0));
      if (accessor >= 0) read_for_each_vertex(accessor, mesh.uvs);
      for (glm::vec2& uv : mesh.uvs) uv = surface.texture_from_uv * glm::dvec3(uv, 1);
    }

    std::vector<glm::uvec1> indices;
    if (primitive.indices >= 0) indices = read_accessor<glm::uvec1>(file_, primitive.indices);
    mesh.triangles.resize(triangle_count(primitive));
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
      const glm::uvec3 at = corners_of(primitive.mode, i);
      mesh.triangles[i] =
          indices.empty() ? at : glm::uvec3(indices[at.x].x, indices[at.y].x, indices[at.z].x);
    }
    return mesh;
  }

  // EXT_mesh_gpu_instancing, for a node that draws this many triangles each time.
  std::vector<glm::dmat4> instances_of(const tinygltf::Node& node, const glm::dmat4& model_from_node,
                                       double triangles) {
    const tinygltf::Value& attributes =
        member(member(node.extensions, "EXT_mesh_gpu_instancing"), "attributes");
    std::size_t count = 1;
    if (attributes.IsObject() && attributes.Size() > 0) {
      count =
          item(file_.accessors, index_or(attributes.Get(attributes.Keys().front()), -1), "accessor").count;
    }
    check_triangle_count(triangles_ += triangles * count);
    const auto column = [&]<typename Element>(const char* name, Element fallback) {
      const int accessor = index_or(member(attributes, name), -1);
      auto values =
          accessor < 0 ? std::vector<Element>(count, fallback) : read_accessor<Element>(file_, accessor);
      if (values.size() != count) throw InputError("the instance attributes of a node differ in length");
      return values;
    };
    const auto positions = column("TRANSLATION", glm::vec3(0));
    const auto rotations = column("ROTATION", glm::vec4(0, 0, 0, 1));
    const auto scales = column("SCALE", glm::vec3(1));
    std::vector<glm::dmat4> instances(count);
    for (std::size_t i = 0; i < count; ++i) {
      instances[i] =
          model_from_node * compose(positions[i], rotation_from_quaternion(rotations[i]), scales[i]);
    }
    return instances;
  }

  void add_pieces(const tinygltf::Node& node, const Visit& visit) {
    const tinygltf::Mesh& mesh = item(file_.meshes, node.mesh, "mesh");
    ModelPiece piece{
        .name = node.name, .aliases = visit.names_above, .casts = is_not_false(extra(node.extras, "casts"))};
    if (!mesh.name.empty()) piece.aliases.push_back(mesh.name);
    if (node.skin >= 0) model_.note("skinned meshes are drawn as stored, without their joints");
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      const std::size_t triangles = triangle_count(primitive);
      if (triangles == 0) continue;
      const Surface& surface = surfaces_.of(primitive.material);
      if (surface.invisible) {
        model_.note(
            fmt::format("material \"{}\" is left out: its alpha is below the cutoff", surface.material.name));
        continue;
      }
      const Morphed morphed(&primitive, node.weights.empty() ? &mesh.weights : &node.weights);
      const auto [entry, is_new] = mesh_numbers_.try_emplace(morphed, wanted_.size());
      if (is_new) wanted_.push_back(morphed);
      piece.mesh = entry->second;
      piece.material = surface.material;
      model_.pieces.push_back(piece);
      model_.pieces.back().model_from_mesh = instances_of(node, visit.model_from_node, triangles);
    }
  }

  void add_camera(int index, const glm::dmat4& model_from_view) {
    const tinygltf::Camera& source = item(file_.cameras, index, "camera");
    if (source.type != "perspective" || (model_.setting.camera && index >= camera_)) return;
    const double fov = source.perspective.yfov * (180 / std::numbers::pi);
    const glm::dmat3 given(model_from_view);
    const std::optional<glm::dmat3> axes = view_axes(-given[2], given[1]);
    if (!axes || !(fov > 0 && fov < 180)) {
      return model_.note(fmt::format("skipped camera {}: it has no direction or no field of view", index));
    }
    // Axes that are already square keep their bits, so that an exported scene has the very same camera.
    const glm::dmat3 change = *axes - given;
    const bool square = glm::length(change[0]) + glm::length(change[1]) + glm::length(change[2]) < 1e-6;
    Camera camera{.world_from_view = square ? given : *axes, .fov = static_cast<float>(fov)};
    const tinygltf::Value& size = extra(file_.extras, "size");
    for (int i = 0; i < 2 && size.IsArray(); ++i) camera.size[i] = index_or(size.Get(i), 0);
    model_.setting.camera = {model_from_view[3], camera};
    camera_ = index;
  }

  void add_light(const tinygltf::Node& node, const tinygltf::Light& source,
                 const glm::dmat4& model_from_light) {
    if (source.type != "point")
      return model_.skip_light(source.type, source.name.empty() ? node.name : source.name);
    Light light{.range = static_cast<float>(std::max(source.range, 0.0)),
                .intensity = static_cast<float>(source.intensity),
                .shadows = is_not_false(extra(node.extras, "shadows"))};
    if (source.color.size() == 3) light.color = glm::make_vec3(source.color.data());
    model_.setting.lights.push_back({model_from_light[3], light});
  }

  const tinygltf::Model& file_;
  Model& model_;
  Surfaces surfaces_;
  std::vector<Morphed> wanted_;
  std::map<Morphed, std::size_t> mesh_numbers_;
  double triangles_ = 0;
  int camera_ = 0;
};

void read_extras(const tinygltf::Value& extras, Model& model) {
  Setting& setting = model.setting;
  model.true_intensities = extra(extras, "ambient").IsArray();
  for (int i = 0; i < 3; ++i) setting.ambient[i] = number_or(extra(extras, "ambient"), i, setting.ambient[i]);
  setting.shadow_strength = number_or(extra(extras, "shadow_strength"), setting.shadow_strength);
}

}  // namespace
}  // namespace omnishadow::gltf

namespace omnishadow {

Model read_gltf(const std::filesystem::path& file) {
  Model model;
  const tinygltf::Model parsed = gltf::parse(file, model);
  gltf::Walk(parsed, file.parent_path(), model).run();
  gltf::read_extras(parsed.extras, model);
  return model;
}

}  // namespace omnishadow
