#pragma once

#include "gl/program.hpp"

namespace omnishadow {

/// A workaround for llvmpipe, whose fragment shaders check the bounds of each uniform component at each use,
/// about ten times the cost of reading a flat input. The vertex stage takes over the fragment stage's
/// uniforms, under the same names, and hands them on as flat inputs. `source` has those two stages and no
/// other.
gl::ProgramSource relay_uniforms(gl::ProgramSource source);

}  // namespace omnishadow
