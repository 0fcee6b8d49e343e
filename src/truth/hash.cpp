#include "base/hash.hpp"

#include <map>

#include "truth/truth.hpp"

namespace omnishadow {
namespace {

// Gathers the bytes to be hashed. Values have no padding, and a large array goes in as its own hash.
class Digest {
 public:
  template <typename... Values>
  void add(const Values&... values) {
    (bytes_.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
  }

  template <typename Value>
  void add_array(const Value* values, std::size_t count) {
    bytes_ += hash_of({reinterpret_cast<const char*>(values), count * sizeof(Value)});
  }

  std::string hash() const { return hash_of(bytes_); }

 private:
  std::string bytes_;
};

}  // namespace

std::string truth_hash(const Scene& scene) {
  constexpr std::uint32_t rules_of_truth = 1;  // Goes up when the same scene would give other images.
  Digest digest;
  const Camera& camera = scene.camera;
  // Adding zero turns -0 into 0.
  digest.add(rules_of_truth, camera.position, camera.world_from_view + 0.0F, camera.fov, camera.size,
             static_cast<std::uint32_t>(scene.lights.size()));
  for (const Light& light : scene.lights) digest.add(light.position, light.range, light.shadows);
  digest.add_array(scene.positions.data(), scene.positions.size());
  digest.add_array(scene.triangles.data(), scene.triangles.size());

  std::map<const Image*, std::uint32_t> image_numbers;
  for (const Part& part : scene.parts) {
    if (part.casts && !part.cutout) continue;
    digest.add(part.first_triangle, part.triangle_count, part.casts, part.cutout.has_value());
    if (!part.cutout) continue;
    const Image& alpha = *part.cutout->alpha;
    const auto [entry, is_new] = image_numbers.try_emplace(&alpha, image_numbers.size());
    digest.add(entry->second, alpha.width, part.cutout->wrap, part.cutout->scale, part.cutout->cutoff);
    if (is_new) digest.add_array(alpha.bytes.data(), alpha.bytes.size());
    digest.add_array(&scene.uvs[part.first_vertex], part.vertex_count);
  }
  return digest.hash();
}

}  // namespace omnishadow
