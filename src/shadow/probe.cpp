#include "shadow/probe.hpp"

#include <glm/geometric.hpp>

#include "base/parallel.hpp"

namespace omnishadow {
namespace {

/// How far a step of one texel's width along its normal moves a flat receiver over the face.
glm::vec2 drift_of(const FaceReceiver& receiver, const glm::mat3& face_from_world) {
  if (receiver.source->normal == glm::vec3(0)) return {};
  const glm::vec3 normal = face_from_world * glm::normalize(receiver.source->normal);
  return glm::vec2(normal) - normal.z * glm::vec2(receiver.slopes.low + receiver.slopes.high) / 2.F;
}

}  // namespace

std::vector<CellProbe> list_probes(int index, const FacePlan& face, const FaceReceivers& receivers,
                                   std::span<const Shade> cells, const Tuning& tuning,
                                   const Bounds& cutouts) {
  const glm::mat3 space = face_from_world(Storage::cube, index);
  const Area cut(face.texel_of(cutouts.low), face.texel_of(cutouts.high));
  std::vector<CellProbe> probes;
  for (const FaceReceiver& receiver : receivers.items) {
    if (cells[receiver.cell] != Shade::shadowed) continue;
    if (probes.empty() || probes.back().index != receiver.cell) {
      probes.push_back({receiver.cell, texels_read_by(receiver, face, tuning.footprint),
                        receiver.slopes.low.z, tuning.normal * drift_of(receiver, space)});
    } else {
      probes.back().texels = {};
    }
    probes.back().near_cutout |=
        !cutouts.empty() && meet(cut, area_read_by(receiver, face, static_cast<float>(tuning.footprint)));
  }
  return probes;
}

CellVerdicts::CellVerdicts(FramePlan& frame) : frame_(frame) {
  doubts_.reserve(frame.lights.size());
  for (const LightPlan& plan : frame.lights) doubts_.emplace_back(plan.cells.size());
}

void CellVerdicts::probe(int light, int face, const Probe& probe) {
  const std::span<const CellProbe> cells = frame_.lights[light].probes[face];
  parallel_ranges(cells.size(), 64, [&](std::size_t first, std::size_t last) {
    probe_cells(probe, cells.subspan(first, last - first), doubts_[light]);
  });
}

void CellVerdicts::settle() {
  for (std::size_t light = 0; light < doubts_.size(); ++light) {
    std::vector<Shade>& cells = frame_.lights[light].cells;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const unsigned doubts = doubts_[light][cell].load(std::memory_order_relaxed);
      if (doubts == maybe_lit) cells[cell] = Shade::lit;
      if (doubts == maybe_shadowed) cells[cell] = Shade::dark;
    }
  }
}

}  // namespace omnishadow
