#pragma once

#include <functional>

#include "shadow/local_mesh.hpp"

namespace omnishadow {

/// Halves the mesh's triangles again and again. Each time, `take` learns how far it now strays from the
/// original, in world units: the sum, over the steps, of how far either surface lies from the other. That is
/// sampled at lost vertices, and in the middle of lost triangles and new edges.
void simplify_by_halves(LocalMesh& mesh, bool lock_border, const std::function<void(float error)>& take);

}  // namespace omnishadow
