#pragma once

#include <functional>

namespace omnishadow::gl {

/// The seconds that the driver's timer query reports for the commands that `work` issues. Waits for them.
/// Needs Features::timer_query. Software renderers can be wrong by orders of magnitude.
double query_seconds(const std::function<void()>& work);

}  // namespace omnishadow::gl
