#include "shadow/probe.hpp"

#include "base/parallel.hpp"

namespace omnishadow {

std::vector<CellProbe> list_probes(const FacePlan& face, const FaceReceivers& receivers,
                                   std::span<const Shade> cells, int footprint, const Bounds& cutouts) {
  const Area cut(face.texel_of(cutouts.low), face.texel_of(cutouts.high));
  std::vector<CellProbe> probes;
  for (const FaceReceiver& receiver : receivers.items) {
    if (cells[receiver.cell] != Shade::shadowed) continue;
    if (probes.empty() || probes.back().index != receiver.cell) {
      probes.push_back({receiver.cell, texels_read_by(receiver, face, footprint), receiver.slopes.low.z});
    } else {
      probes.back().texels = {};
    }
    probes.back().near_cutout |=
        !cutouts.empty() && meet(cut, area_read_by(receiver, face, static_cast<float>(footprint)));
  }
  return probes;
}

CellVerdicts::CellVerdicts(FramePlan& frame) : frame_(frame) {
  doubts_.reserve(frame.lights.size());
  for (const LightPlan& plan : frame.lights) doubts_.emplace_back(plan.exact_cells.size());
}

void CellVerdicts::probe(int light, int face, const Probe& probe) {
  const std::span<const CellProbe> cells = frame_.lights[light].probes[face];
  parallel_ranges(cells.size(), 64, [&](std::size_t first, std::size_t last) {
    probe_cells(probe, cells.subspan(first, last - first), doubts_[light]);
  });
}

void CellVerdicts::settle(glm::ivec2 grid) {
  for (std::size_t light = 0; light < doubts_.size(); ++light) {
    LightPlan& plan = frame_.lights[light];
    if (plan.exact_cells.empty()) continue;
    for (std::size_t cell = 0; cell < plan.exact_cells.size(); ++cell) {
      const unsigned doubts = doubts_[light][cell].load(std::memory_order_relaxed);
      if (doubts == maybe_lit) plan.exact_cells[cell] = Shade::lit;
      if (doubts == maybe_shadowed) plan.exact_cells[cell] = Shade::dark;
    }
    plan.cells = plan.exact_cells;
    simplify_cells(plan.cells, grid);
  }
}

}  // namespace omnishadow
