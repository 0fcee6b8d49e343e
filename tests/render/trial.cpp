#include "tests/render/trial.hpp"

#include <fmt/format.h>

#include "scene/load.hpp"
#include "truth/truth.hpp"

namespace omnishadow {

std::string yard(double scale, double shift, const std::string& lights) {
  const auto at = [&](double x, double y, double z) {
    return fmt::format("[{}, {}, {}]", x * scale + shift, y * scale + shift, z * scale + shift);
  };
  std::string text = fmt::format(
      "shadow_size = 256\ncamera = {{position = {}, target = {}, fov = 70, size = [320, 180]}}\nlight = "
      "[{}]\n",
      at(2.9, 2.4, 3.8), at(-0.5, 1.2, -1),
      lights.empty() ? fmt::format("{{position = {}, range = {}}}", at(0.2, 1.9, 0.3), 20 * scale) : lights);
  const auto add = [&](const char* shape, const std::string& position, glm::dvec3 size, int turn) {
    size *= scale;
    text += fmt::format(
        "[[object]]\nshape = \"{}\"\nposition = {}\nscale = [{}, {}, {}]\nrotation = [0, {}, 0]\n", shape,
        position, size.x, size.y, size.z, turn);
  };
  add("box", at(0, 2, 0), {7, 4, 9}, 0);
  add("box", at(-1, 0.5, -0.9), {0.9, 1, 0.9}, 25);
  add("box", at(1.1, 0.45, -1), {-0.5, 0.9, 0.7}, -10);
  add("sphere", at(-0.8, 2.6, -0.8), {0.6, 0.6, 0.6}, 0);
  add("torus", at(-0.6, 1, 1.1), {0.9, 0.9, 0.9}, 0);
  add("cylinder", at(0.4, 2, -2), {0.2, 4, 0.2}, 0);
  return text;
}

Trial::Trial(Device& device, const std::string& toml) : Trial(device, parse_scene(toml, "trial.toml")) {}

Trial::Trial(Device& device, Scene source) : scene(std::move(source)), stage_(device, scene) {
  for (const LightTruth& light : trace_truth(scene).lights) scorers.emplace_back(light);
}

int Trial::differences(const Image& a, const Image& b, int levels) const {
  int count = 0;
  for (std::size_t i = 0; i < a.bytes.size(); ++i) {
    const bool judged = scorers[0].golden().bytes[i] != visibility::not_judged;
    count += judged && std::abs(a.bytes[i] - b.bytes[i]) > levels ? 1 : 0;
  }
  return count;
}

}  // namespace omnishadow
