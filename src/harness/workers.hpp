#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Work that may crash or hang (a driver, an importer, a user's shader) runs in forked processes. A task is
// any closure: it sees the caller's memory as it was at the fork, and only the string that it returns comes
// back. A fork copies no threads, so the caller must not have made a GL context, traced or loaded a scene
// itself. A worker's stdout goes to stderr. Workers end with their parent, however it ends.

namespace omnishadow {

struct WorkerOptions {
  int jobs = 1;          ///< Processes at a time.
  double timeout = 300;  ///< Seconds that a task may go without ending or calling `now_doing`.
};

struct Task {
  /// Tasks of one group run in order in one worker, and so share what it has cached, such as a scene.
  std::size_t group = 0;
  std::function<std::string()> work;
};

/// How a task ended.
struct Outcome {
  enum class Kind : char { done, input_error, context_error, unsupported, failed, crashed };
  Kind kind = Kind::done;
  std::string text;  ///< What it returned, else the exception's message, else how and where it died.
};

/// A worker died or hung: exit status 1.
struct Crashed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs every task, and calls `finished` here with each one's index as it ends. A worker that dies is
/// replaced.
void run_tasks(const std::vector<Task>& tasks, const WorkerOptions& options,
               const std::function<void(std::size_t, const Outcome&)>& finished);

/// What the task returned. Otherwise throws what it threw (the types of base/error.hpp), or Crashed.
const std::string& value_of(const Outcome& outcome);

/// Runs one job in a worker of its own, and returns or throws as `value_of` does.
std::string run_isolated(const std::function<std::string()>& work, const WorkerOptions& options);

enum class Scope : char { task, group };

/// In a task: restarts its timeout, and names the step ("loading hall.toml") for the message after a crash.
/// A crash or error in a step of `Scope::group` ends the group's waiting tasks too, as they would all repeat
/// it. Outside a worker it does nothing.
void now_doing(std::string_view step, Scope scope = Scope::task);

}  // namespace omnishadow
