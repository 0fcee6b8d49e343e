#pragma once

#include <vector>

#include "cli/command.hpp"

namespace omnishadow::cli {

/// Runs the command that the arguments name, or answers --help or --version, and returns the exit status.
/// Throws InputError for bad usage.
int dispatch(const std::vector<Command>& commands, int argc, const char* const* argv);

}  // namespace omnishadow::cli
