#include "scene/scene_file.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "scene/cookie.hpp"
#include "scene/fields.hpp"
#include "scene/shapes.hpp"
#include "scene/transform.hpp"

namespace omnishadow {
namespace {

// Gives what `work` throws the file and line of the field that it works for.
template <typename Work>
auto on_behalf_of(const Field& field, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    field.fail(error.what());
  }
}

glm::dvec3 vector_or_zero(const Field& table, std::string_view key) {
  const std::optional<Field> field = table.find(key);
  return field ? field->vector() : glm::dvec3(0);
}

std::vector<Field> list_or_none(const Field& table, std::string_view key) {
  const std::optional<Field> field = table.find(key);
  return field ? field->list() : std::vector<Field>();
}

std::vector<Field> one_or_more(const Field& root, std::string_view key) {
  std::vector<Field> tables = list_or_none(root, key);
  if (tables.empty()) root.fail(fmt::format("the scene needs at least one [[{}]]", key));
  return tables;
}

SceneEntry entry_of(const Field& root, const std::filesystem::path& file) {
  root.allow(
      {"name", "description", "ambient", "shadow_strength", "shadow_size", "camera", "light", "object"});
  SceneEntry entry{.file = file, .name = file.stem().string()};
  if (const auto name = root.find("name")) {
    entry.name = name->text();
    if (entry.name.empty()) name->refuse("at least one letter");
  }
  if (const auto description = root.find("description")) entry.description = description->text();
  if (const auto size = root.find("shadow_size"))
    entry.shadow_size = size->whole(limits::least_map_size, limits::map_size);
  return entry;
}

// The transforms of a table's copies. Each `repeat` multiplies all the copies so far.
std::vector<glm::dmat4> copies_of(const Field& table, glm::dvec3 scale, int most) {
  std::vector<glm::dmat4> copies{compose(vector_or_zero(table, "position"),
                                         rotation_from_degrees(vector_or_zero(table, "rotation")), scale)};
  for (const Field& repeat : list_or_none(table, "repeat")) {
    repeat.allow({"count", "step", "turn", "about"});
    const int count = repeat.require("count").whole(1, most);
    if (count * copies.size() > static_cast<std::size_t>(most)) {
      repeat.fail(fmt::format("{} copies are past the limit of {}", count * copies.size(), most));
    }
    if (!repeat.find("step") && !repeat.find("turn")) repeat.fail("a repeat needs a step or a turn");
    const glm::dvec3 step = vector_or_zero(repeat, "step");
    const glm::dvec3 turn = vector_or_zero(repeat, "turn");
    const glm::dvec3 about = vector_or_zero(repeat, "about");
    const std::size_t originals = copies.size();
    for (int i = 1; i < count; ++i) {
      const double times = i;
      const glm::dmat3 rotation = rotation_from_degrees(times * turn);
      const glm::dmat4 move = compose(about - rotation * about + times * step, rotation);
      for (std::size_t original = 0; original < originals; ++original)
        copies.push_back(move * copies[original]);
    }
  }
  return copies;
}

class SceneFileReader {
 public:
  SceneSource read(const Field& root, const std::filesystem::path& file) {
    source_.entry = entry_of(root, file);
    Setting& setting = source_.setting;
    if (const auto ambient = root.find("ambient")) setting.ambient = ambient->color(1);
    if (const auto strength = root.find("shadow_strength")) setting.shadow_strength = strength->between(0, 1);
    if (!root.find("camera")) root.fail("the scene needs a [camera]");
    read_camera(root.require("camera"));
    for (const Field& table : one_or_more(root, "light")) read_light(table);
    for (const Field& table : one_or_more(root, "object")) read_object(table);
    return std::move(source_);
  }

 private:
  void read_camera(const Field& table) {
    table.allow({"position", "target", "up", "fov", "size"});
    const glm::dvec3 position = table.require("position").vector();
    const glm::dvec3 forward = table.require("target").vector() - position;
    if (glm::length(forward) < 1e-30) {
      table.require("target").fail(
          "the camera looks at itself: camera.target must differ from camera.position");
    }
    const std::optional<Field> up = table.find("up");
    std::optional<glm::dmat3> axes = view_axes(forward, up ? up->vector() : glm::dvec3(0, 1, 0));
    if (!axes && up) up->refuse("a direction that is not along the view");
    if (!axes) {
      axes = view_axes(forward, {0, 0, -1});
      source_.notes.push_back(table.place() + ": the camera looks along Y, so its up is [0, 0, -1]");
    }
    Camera camera{.world_from_view = axes.value_or(glm::dmat3(1))};
    if (const auto fov = table.find("fov")) camera.fov = fov->between(0.001, 179);
    if (const auto size = table.find("size")) {
      const std::vector<Field> sides = size->list();
      if (sides.size() != 2) size->refuse("[width, height]");
      camera.size = {sides[0].whole(1, limits::image_side), sides[1].whole(1, limits::image_side)};
    }
    source_.setting.camera = {position, camera};
  }

  std::shared_ptr<const Cookie> cookie_of(const Field& field) {
    std::vector<std::filesystem::path> files;
    for (const Field& face : field.list()) files.push_back(face.path());
    const bool built_in = files.size() == 1 && !files[0].has_extension();
    if (built_in) field.list()[0].word("cookie pattern", {std::string(built_in_cookie)});
    std::shared_ptr<const Cookie>& cookie = cookies_[files];
    if (cookie) return cookie;
    return cookie = std::make_shared<const Cookie>(on_behalf_of(field, [&] {
             if (built_in) return lantern_cookie();
             std::ranges::for_each(files, require_file);
             return read_cookie(files);
           }));
  }

  void read_light(const Field& table) {
    table.allow({"position", "range", "color", "intensity", "cookie", "rotation", "shadows", "repeat"});
    table.require("position");
    Light light{.range = 0};
    std::vector<glm::vec3> colors{light.color};
    if (const auto range = table.find("range")) light.range = range->positive();
    if (const auto color = table.find("color")) colors = color->colors(100);
    if (const auto intensity = table.find("intensity")) light.intensity = intensity->between(0, 1e6);
    if (const auto shadows = table.find("shadows")) light.shadows = shadows->flag();
    if (const auto cookie = table.find("cookie")) light.cookie = cookie_of(*cookie);
    std::vector<Placed<Light>>& lights = source_.setting.lights;
    std::size_t number = 0;
    for (const glm::dmat4& copy : copies_of(table, glm::dvec3(1), limits::lights)) {
      light.color = colors[number++ % colors.size()];
      light.world_from_light = glm::dmat3(copy);
      lights.push_back({copy[3], light});
    }
    if (lights.size() > limits::lights)
      table.fail(fmt::format("too many lights: the limit is {}", limits::lights));
  }

  std::shared_ptr<const Model> model_of_file(const Field& field) {
    const std::filesystem::path file = field.path();
    std::shared_ptr<const Model>& model = models_[file];
    if (model) return model;
    model = std::make_shared<const Model>(on_behalf_of(field, [&] {
      require_file(file);
      return load_model(file);
    }));
    if (model->triangle_count() == 0) field.fail(file.string() + " has no triangles");
    source_.notes.append_range(model->notes);
    return model;
  }

  static std::shared_ptr<const Model> model_of_shape(const Field& table) {
    Shape shape{.name = table.require("shape").word("shape", shape_names())};
    if (const auto segments = table.find("segments"))
      shape.segments = segments->whole(fewest_segments(shape.name), 8192);
    if (const auto thickness = table.find("thickness")) shape.thickness = thickness->between(1e-4, 0.49);
    Model model{.pieces = {{.model_from_mesh = {glm::dmat4(1)}}}};
    model.meshes.push_back(on_behalf_of(table, [&] { return make_shape(shape); }));
    return std::make_shared<const Model>(std::move(model));
  }

  // A pattern that matches nothing is most likely misspelt, and would leave a bulb casting.
  static std::string checked_pattern(const Field& field, const Model& model) {
    std::string pattern = field.text();
    if (std::ranges::any_of(model.pieces, [&](const ModelPiece& piece) { return matches(pattern, piece); }))
      return pattern;
    std::set<std::string> names;
    for (const ModelPiece& piece : model.pieces)
      std::ranges::copy(names_of(piece), std::inserter(names, names.end()));
    field.fail("no_cast matches nothing: " +
               unknown_word("node or material", pattern, {names.begin(), names.end()}));
  }

  void read_object(const Field& table) {
    table.allow({"mesh", "shape", "position", "rotation", "scale", "color", "casts", "no_cast", "name",
                 "segments", "thickness", "repeat"});
    const std::optional<Field> mesh = table.find("mesh");
    const std::optional<Field> shape = table.find("shape");
    if (mesh.has_value() == shape.has_value()) table.fail("an object needs a mesh or a shape, and not both");
    if (const auto key = table.find("segments"); key && !shape) key->fail("only a shape has segments");
    if (const auto key = table.find("thickness"); key && !(shape && shape->text() == "torus")) {
      key->fail("only a torus has a thickness");
    }
    const std::optional<Field> scale = table.find("scale");
    Object object{
        .name = fmt::format("{} {}", table.require(mesh ? "mesh" : "shape").text(), source_.objects.size()),
        .world_from_model =
            copies_of(table, scale ? scale->vector_or_number() : glm::dvec3(1), limits::copies)};
    if (const auto name = table.find("name")) object.name = name->text();
    if (const auto color = table.find("color")) object.colors = color->colors(1);
    if (const auto casts = table.find("casts")) object.casts = casts->flag();
    object.model = mesh ? model_of_file(*mesh) : model_of_shape(table);
    for (const Field& pattern : list_or_none(table, "no_cast"))
      object.no_cast.push_back(checked_pattern(pattern, *object.model));
    triangles_ += object.model->triangle_count() * object.world_from_model.size();
    on_behalf_of(table, [&] { check_triangle_count(triangles_); });
    source_.objects.push_back(std::move(object));
  }

  SceneSource source_;
  std::map<std::filesystem::path, std::shared_ptr<const Model>> models_;
  std::map<std::vector<std::filesystem::path>, std::shared_ptr<const Cookie>> cookies_;
  double triangles_ = 0;
};

}  // namespace

SceneEntry read_scene_entry(std::string_view text, const std::filesystem::path& file) {
  const toml::table root = parse_toml(text, file);
  return entry_of(Field(root, "", file), file);
}

SceneSource read_scene_file(std::string_view text, const std::filesystem::path& file) {
  const toml::table root = parse_toml(text, file);
  return SceneFileReader().read(Field(root, "", file), file);
}

}  // namespace omnishadow
