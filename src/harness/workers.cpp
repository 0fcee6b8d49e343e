#include "harness/workers.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <deque>
#include <list>
#include <map>
#include <optional>
#include <system_error>

#include "base/error.hpp"
#include "base/memory.hpp"

namespace omnishadow {
namespace {

using Clock = std::chrono::steady_clock;

/// What a worker sends before each text: a step that it has begun, or how its task ended.
struct Header {
  std::size_t size = 0;
  Outcome::Kind kind = Outcome::Kind::done;
  Scope scope = Scope::task;
  bool is_step = false;
};

int socket_to_parent = -1;  ///< Set only in a worker.

bool send_bytes(int socket, const void* bytes, std::size_t size) {
  for (std::size_t sent = 0; sent < size;) {
    const ssize_t count = send(socket, static_cast<const char*>(bytes) + sent, size - sent, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    sent += std::max<ssize_t>(count, 0);
  }
  return true;
}

void tell_parent(Header header, std::string_view text) {
  header.size = text.size();
  if (!send_bytes(socket_to_parent, &header, sizeof header) ||
      !send_bytes(socket_to_parent, text.data(), text.size())) {
    _exit(1);
  }
}

Outcome attempt(const Task& task) {
  using enum Outcome::Kind;
  try {
    return {done, task.work()};
  } catch (const InputError& error) {
    return {input_error, error.what()};
  } catch (const ContextError& error) {
    return {context_error, error.what()};
  } catch (const Unsupported& error) {
    return {unsupported, error.what()};
  } catch (const RenderError& error) {
    return {failed, error.what()};
  } catch (const std::bad_alloc&) {
    return {crashed, "ran out of memory"};
  } catch (const std::exception& error) {
    return {crashed, error.what()};
  } catch (...) {
    return {crashed, "threw an unknown exception"};
  }
}

/// A worker's whole life. It leaves by _exit, since the parent's destructors and exit handlers are not its
/// own.
[[noreturn]] void serve(const std::vector<Task>& tasks, int socket, pid_t parent) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  socket_to_parent = socket;
  keep_freed_memory();
  for (std::size_t index = 0; recv(socket, &index, sizeof index, MSG_WAITALL) == sizeof index;) {
    const Outcome outcome = attempt(tasks[index]);
    std::fflush(nullptr);
    tell_parent({.kind = outcome.kind}, outcome.text);
  }
  _exit(0);
}

/// The parent's end of one worker, which it kills when it goes.
class WorkerProcess {
 public:
  explicit WorkerProcess(const std::vector<Task>& tasks) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail();
    std::signal(SIGCHLD, SIG_DFL);  // Inherited as ignored, it would hide how a worker died.
    std::fflush(nullptr);
    const pid_t parent = getpid();
    pid_ = fork();
    if (pid_ == 0) serve(tasks, ends[1], parent);
    close(ends[1]);
    socket_ = ends[0];
    if (pid_ < 0) fail();
  }
  ~WorkerProcess() {
    if (pid_ > 0) end();
    close(socket_);
  }
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  int socket() const { return socket_; }

  /// Kills it if it still lives, and says how it died.
  std::string end() {
    int status = 0;
    kill(pid_, SIGKILL);
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = -1;
    if (!WIFSIGNALED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
    const int signal = WTERMSIG(status);
    return fmt::format("died of signal {} ({}{})", signal, strsignal(signal),
                       signal == SIGKILL ? ", perhaps for lack of memory" : "");
  }

 private:
  [[noreturn]] static void fail() {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker process");
  }

  pid_t pid_ = -1;
  int socket_ = -1;
};

/// One of the `jobs` places in which a worker runs. Its group outlives a worker that dies.
struct Lane {
  std::optional<WorkerProcess> process;
  std::deque<std::size_t> group;  ///< The running task, then those that wait.
  std::string received;
  std::string step;
  Scope scope = Scope::task;
  double silent_seconds = 0;
};

class Scheduler {
 public:
  Scheduler(const std::vector<Task>& tasks, const WorkerOptions& options,
            const std::function<void(std::size_t, const Outcome&)>& finished)
      : tasks_(tasks), timeout_(options.timeout), finished_(finished) {
    for (std::size_t index = 0; index < tasks.size(); ++index) waiting_[tasks[index].group].push_back(index);
    while (!waiting_.empty() && std::ssize(lanes_) < std::max(options.jobs, 1))
      start_next(lanes_.emplace_back());
  }

  void run() {
    while (!lanes_.empty()) {
      std::vector<pollfd> sockets;
      for (const Lane& lane : lanes_)
        sockets.push_back({.fd = lane.process.value().socket(), .events = POLLIN});
      const Clock::time_point began = Clock::now();
      poll(sockets.data(), sockets.size(), 100);
      // A far longer wait means that the program was suspended, its workers too.
      const double waited = std::min(std::chrono::duration<double>(Clock::now() - began).count(), 1.0);
      auto socket = sockets.begin();
      for (Lane& lane : lanes_) {
        if ((socket++)->revents != 0) {
          listen_to(lane);
        } else if (lane.silent_seconds += waited; lane.silent_seconds > timeout_) {
          bury(lane, fmt::format("was stopped after {} s (see --timeout)", timeout_));
        }
      }
      lanes_.remove_if([](const Lane& lane) { return lane.group.empty(); });
    }
  }

 private:
  void start_next(Lane& lane) {
    if (lane.group.empty() && !waiting_.empty()) lane.group = waiting_.extract(waiting_.begin()).mapped();
    if (lane.group.empty()) return;
    if (!lane.process) lane.process.emplace(tasks_);
    lane.received.clear();
    lane.step.clear();
    lane.scope = Scope::task;
    lane.silent_seconds = 0;
    // If it has just died, the next poll says so.
    send_bytes(lane.process->socket(), &lane.group.front(), sizeof(std::size_t));
  }

  void finish(Lane& lane, const Outcome& outcome) {
    const bool ends_group = lane.scope == Scope::group && outcome.kind != Outcome::Kind::done;
    std::deque<std::size_t> ended{lane.group.front()};
    lane.group.pop_front();
    if (ends_group) {
      ended.append_range(lane.group);
      lane.group.clear();
    }
    if (outcome.kind == Outcome::Kind::crashed) lane.process.reset();
    start_next(lane);
    for (const std::size_t index : ended) finished_(index, outcome);
  }

  void bury(Lane& lane, const std::string& how) {
    finish(lane,
           {Outcome::Kind::crashed, "the worker " + how + (lane.step.empty() ? "" : " while " + lane.step)});
  }

  void listen_to(Lane& lane) {
    std::array<char, 65536> buffer;
    const ssize_t count = read(lane.process.value().socket(), buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) return;
    if (count <= 0) return bury(lane, lane.process.value().end());
    lane.silent_seconds = 0;
    lane.received.append(buffer.data(), count);
    for (Header header; lane.received.size() >= sizeof header;) {
      std::memcpy(&header, lane.received.data(), sizeof header);
      if (lane.received.size() - sizeof header < header.size) return;
      std::string text = lane.received.substr(sizeof header, header.size);
      lane.received.erase(0, sizeof header + header.size);
      if (!header.is_step) return finish(lane, {header.kind, std::move(text)});
      lane.step = std::move(text);
      lane.scope = header.scope;
    }
  }

  const std::vector<Task>& tasks_;
  double timeout_;
  const std::function<void(std::size_t, const Outcome&)>& finished_;
  std::map<std::size_t, std::deque<std::size_t>> waiting_;
  std::list<Lane> lanes_;
};

}  // namespace

void run_tasks(const std::vector<Task>& tasks, const WorkerOptions& options,
               const std::function<void(std::size_t, const Outcome&)>& finished) {
  Scheduler(tasks, options, finished).run();
}

const std::string& value_of(const Outcome& outcome) {
  switch (outcome.kind) {
    case Outcome::Kind::done:
      return outcome.text;
    case Outcome::Kind::input_error:
      throw InputError(outcome.text);
    case Outcome::Kind::context_error:
      throw ContextError(outcome.text);
    case Outcome::Kind::unsupported:
      throw Unsupported(outcome.text);
    case Outcome::Kind::failed:
      throw RenderError(outcome.text);
    case Outcome::Kind::crashed:
      break;
  }
  throw Crashed(outcome.text);
}

std::string run_isolated(const std::function<std::string()>& work, const WorkerOptions& options) {
  Outcome outcome;
  run_tasks({{.work = work}}, options, [&](std::size_t, const Outcome& ended) { outcome = ended; });
  return value_of(outcome);
}

void now_doing(std::string_view step, Scope scope) {
  if (socket_to_parent >= 0) tell_parent({.scope = scope, .is_step = true}, step);
}

}  // namespace omnishadow
