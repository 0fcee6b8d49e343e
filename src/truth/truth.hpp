#pragma once

#include <string>
#include <vector>

#include "image/mask.hpp"
#include "scene/scene.hpp"

namespace omnishadow {

struct Truth {
  std::vector<LightTruth> lights;
  std::vector<std::string> notes;  ///< For the user: each light that is shut inside something, and in what.
};

/// Traces every light's golden through the pixel centres, on every core.
/// Throws InputError if no pixel is judged for any light, saying why.
Truth trace_truth(const Scene& scene);

/// A hash of exactly what `trace_truth` makes its images from: no names, colours, cookies or comments.
/// It is the same on every machine.
std::string truth_hash(const Scene& scene);

/// The Embree that traces, such as `Embree 3.13.5`.
std::string tracer_version();

}  // namespace omnishadow
