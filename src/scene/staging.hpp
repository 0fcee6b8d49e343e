#pragma once

#include <string>
#include <vector>

#include "scene/flatten.hpp"

namespace omnishadow {

/// The setting for a model that is used as a scene by itself: its own camera and lights, and a choice for
/// what it lacks. Each choice is added to `notes`.
Setting stage_model(const Object& object, std::vector<std::string>& notes);

}  // namespace omnishadow
