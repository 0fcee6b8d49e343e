#include <cstdio>
#include <filesystem>

#include "base/error.hpp"
#include "cli/outcome.hpp"
#include "cli/parse.hpp"

namespace omnishadow::cli {
namespace {

int run_program(int argc, const char* const* argv) {
  const auto stop = [](const std::string& message, ExitStatus status) {
    print_error(message);
    return status;
  };
  try {
    return dispatch({run_command(), validate_command(), golden_command(), bench_command(), compare_command(),
                     render_command(), score_command(), tune_command(), export_scene_command(),
                     export_shaders_command(), report_command(), info_command(), list_command()},
                    argc, argv);
  } catch (const InputError& error) {
    return stop(error.what(), exit_bad_input);
  } catch (const std::filesystem::filesystem_error& error) {
    return stop(error.what(), exit_bad_input);
  } catch (const ContextError& error) {
    return stop(error.what(), exit_no_context);
  } catch (const Unsupported& feature) {
    return stop(std::string("this context cannot run the technique: it lacks ") + feature.what(),
                exit_no_context);
  } catch (const std::exception& error) {
    return stop(error.what(), exit_failed);
  }
}

}  // namespace
}  // namespace omnishadow::cli

int main(int argc, char** argv) {
  using namespace omnishadow::cli;
  const int status = run_program(argc, argv);
  if (std::fflush(stdout) == 0) return status;
  std::perror("omnishadow: cannot write to stdout");
  return combine_status(status, exit_bad_input);
}
