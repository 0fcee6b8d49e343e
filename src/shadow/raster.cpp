#include "shadow/raster.hpp"

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "base/parallel.hpp"

namespace omnishadow {
namespace {

struct DepthBand {
  int page = 0;
  Rect area;
  std::vector<std::uint16_t> texels;
};

/// Last in, first out, since the latest band is the likeliest to be in a cache.
class BandStack {
 public:
  void push(DepthBand band) {
    const std::lock_guard lock(mutex_);
    bands_.push_back(std::move(band));
  }

  std::optional<DepthBand> pop() {
    const std::lock_guard lock(mutex_);
    if (bands_.empty()) return {};
    DepthBand band = std::move(bands_.back());
    bands_.pop_back();
    return band;
  }

 private:
  std::mutex mutex_;
  std::vector<DepthBand> bands_;
};

/// Brings bands from any thread to the one that made it, and reuses their memory.
class BandCourier {
 public:
  explicit BandCourier(const DepthSink& sink) : sink_(sink) {}

  /// At the farthest depth.
  DepthBand blank(int page, const Rect& area) {
    DepthBand band = spare_.pop().value_or(DepthBand{});
    band.page = page;
    band.area = area;
    band.texels.resize(std::max<std::size_t>(band.texels.size(), area.area() + band_padding));
    std::ranges::fill(std::as_writable_bytes(std::span(band.texels).first(area.area())), std::byte{255});
    return band;
  }

  void send(DepthBand band) {
    drawn_.push(std::move(band));
    if (std::this_thread::get_id() == home_) deliver();
  }

  void deliver() {
    while (std::optional<DepthBand> band = drawn_.pop()) {
      sink_(band->page, band->area, band->texels.data());
      spare_.push(std::move(*band));
    }
  }

 private:
  const DepthSink& sink_;
  std::thread::id home_ = std::this_thread::get_id();
  BandStack spare_;
  BandStack drawn_;
};

void rasterise_face(const Scene& scene, const Canvas& canvas, int page,
                    std::span<const std::span<const glm::uvec3>> groups, BandCourier& courier) {
  const Rect& tile = canvas.face.tile;
  const auto batches = std::make_unique_for_overwrite<ScanBatch[]>(groups.size());
  std::vector<std::vector<std::uint32_t>> bins((tile.size.y + band_rows - 1) / band_rows);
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
  parallel_for(bins.size(), [&](std::size_t bin) {
    const int top = static_cast<int>(bin) * band_rows;
    const Rect rows{{0, top}, {tile.size.x, std::min(band_rows, tile.size.y - top)}};
    DepthBand band = courier.blank(page, {tile.origin + rows.origin, rows.size});
    scan_band(canvas, batches.get(), bins[bin], rows, band.texels.data());
    courier.send(std::move(band));
  });
}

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

void rasterise(const Scene& scene, const FramePlan& frame, DepthBias bias, const DepthSink& sink) {
  BandCourier courier(sink);
  parallel_for(6 * frame.lights.size(), [&](std::size_t job) {
    const LightPlan& plan = frame.lights[job / 6];
    const int face = static_cast<int>(job % 6);
    if (plan.faces[face].tile.empty()) return;
    const Canvas canvas{scene.lights[job / 6].position, face_from_world(Storage::atlas, face) / plan.near,
                        plan.faces[face], frame.depth, bias};
    rasterise_face(scene, canvas, plan.page, groups_of(frame, plan, face), courier);
  });
  courier.deliver();
}

}  // namespace omnishadow
