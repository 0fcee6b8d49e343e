#include "shadow/raster.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "base/parallel.hpp"

namespace omnishadow {
namespace {

struct DrawnBand {
  int page = 0;
  Rect area;
  DepthRows rows;
  std::shared_ptr<void> memory;
};

/// Brings bands from any thread to the one that made it.
class BandCourier {
 public:
  explicit BandCourier(const DepthSink& sink) : sink_(sink) {}

  void send(DrawnBand band) {
    {
      const std::lock_guard lock(mutex_);
      bands_.push_back(std::move(band));
    }
    deliver();
  }

  /// Does nothing on another thread.
  void deliver() {
    if (std::this_thread::get_id() != home_) return;
    while (const std::optional<DrawnBand> band = take()) sink_(band->page, band->area, band->rows);
  }

 private:
  /// The latest, which is the likeliest to be in a cache.
  std::optional<DrawnBand> take() {
    const std::lock_guard lock(mutex_);
    if (bands_.empty()) return {};
    DrawnBand band = std::move(bands_.back());
    bands_.pop_back();
    return band;
  }

  const DepthSink& sink_;
  std::thread::id home_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::vector<DrawnBand> bands_;
};

/// A face's triangles, set up and sorted into its bands.
struct Binned {
  Binned(const Scene& scene, const Canvas& canvas, std::span<const Rect> bands,
         std::span<const std::span<const glm::uvec3>> groups)
      : batches(std::make_unique_for_overwrite<ScanBatch[]>(groups.size())), bins(bands.size()) {
    for (std::size_t index = 0; index < groups.size(); ++index) {
      ScanBatch& batch = batches[index];
      if (index + 2 < groups.size()) {
        for (const glm::uvec3& triangle : groups[index + 2]) {
          for (int corner = 0; corner < 3; ++corner) __builtin_prefetch(&scene.positions[triangle[corner]]);
        }
      }
      set_up_batch(canvas, scene.positions.data(), groups[index], batch);
      for (std::size_t at = 0; at < groups[index].size(); ++at) {
        if (batch.first_row[at] >= batch.end_row[at]) continue;
        for (int bin = batch.first_row[at] / band_rows; bin * band_rows < batch.end_row[at]; ++bin)
          bins[bin].push_back(index * ScanBatch::size + at);
      }
    }
  }

  std::unique_ptr<ScanBatch[]> batches;
  std::vector<std::vector<std::uint32_t>> bins;
};

/// The opaque triangles of a face, a batch's worth at a time.
std::vector<std::span<const glm::uvec3>> groups_of(const FramePlan& frame, const LightPlan& plan, int face) {
  std::vector<std::span<const glm::uvec3>> groups;
  for (const Draw& draw : plan.draws) {
    if ((draw.faces >> face & 1U) == 0 || draw.cutout_part != Draw::opaque) continue;
    for (std::uint32_t first = 0; first < draw.triangle_count; first += ScanBatch::size) {
      groups.emplace_back(&frame.triangles[draw.first_triangle + first],
                          std::min<std::size_t>(ScanBatch::size, draw.triangle_count - first));
    }
  }
  return groups;
}

}  // namespace

void rasterise(const Scene& scene, const FramePlan& frame, DepthBias bias, const DepthSink& sink,
               const TileReader& reader) {
  BandCourier courier(sink);
  parallel_for(6 * frame.lights.size(), [&](std::size_t job) {
    const int light = static_cast<int>(job / 6);
    const int face = static_cast<int>(job % 6);
    const LightPlan& plan = frame.lights[light];
    const Rect& tile = plan.faces[face].tile;
    if (tile.empty()) return;
    const Canvas canvas{scene.lights[light].position, face_from_world(Storage::atlas, face) / plan.near,
                        plan.faces[face], frame.depth, bias};
    const std::vector<Rect> bands = bands_of(plan, face);
    const Binned binned(scene, canvas, bands, groups_of(frame, plan, face));
    const int stride = tile.size.x + row_padding + tile.size.x % 2;  // Rows start on 32 bits.
    const std::shared_ptr<std::uint16_t[]> memory =
        std::make_unique_for_overwrite<std::uint16_t[]>(stride * tile.size.y);
    const DepthRows rows{memory.get(), stride};
    parallel_for(bands.size(), [&](std::size_t index) {
      const Rect& band = bands[index];
      if (band.empty()) return;
      scan_band(canvas, binned.batches.get(), binned.bins[index], band, rows);
      courier.send(
          {plan.page, {tile.origin + band.origin, band.size}, {rows.at(band.origin), stride}, memory});
    });
    courier.deliver();
    reader(light, face, canvas, rows);
  });
  courier.deliver();
}

}  // namespace omnishadow
