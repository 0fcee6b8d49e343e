#include "tests/cli/program.hpp"

#include <sys/wait.h>

#include <cstdlib>

#include "base/files.hpp"
#include "result/json.hpp"

namespace omnishadow {
namespace {

constexpr const char* room = R"(# A comment.
shadow_size = 256
[camera]
position = [3, 4, 5]
target = [0, 0, 0]
size = [240, 160]
[[light]]
position = [0.4, 2.5, 0.3]
[[object]]
shape = "plane"
scale = 10
[[object]]
shape = "box"
position = [-1.5, 0.5, 1]
rotation = [0, 25, 0]
[[object]]
mesh = "block.obj"
)";

}  // namespace

RunResult Ended::json() const { return parse_result(out); }

testing::AssertionResult exits(const Ended& ended, int status, const std::string& words) {
  const std::string printed = ended.out + ended.err;
  return testing::AssertionResult(ended.status == status && printed.contains(words))
         << "exited " << ended.status << " and printed:\n"
         << printed;
}

Program::Program() {
  std::string pattern = std::filesystem::temp_directory_path() / "omnishadow-test-XXXXXX";
  folder = mkdtemp(pattern.data());
  write_file(folder / "room.toml", room);
  write_file(folder / "block.obj", "v 1 1 0\nv 2 1 0\nv 1 1.2 1\nf 1 2 3\n");
}

Program::~Program() { std::filesystem::remove_all(folder); }

Ended Program::shell(const std::string& line) const {
  write_file(folder / ".line", "omnishadow='" OMNISHADOW_PROGRAM "'\n" + line + "\n");
  const int status = std::system(("cd '" + folder.string() + "' && bash .line >.out 2>.err").c_str());
  return {WEXITSTATUS(status), read_file(folder / ".out"), read_file(folder / ".err")};
}

void Program::edit(const std::string& file, const std::string& from, const std::string& to) const {
  std::string text = read_file(folder / file);
  write_file(folder / file, text.replace(text.find(from), from.size(), to));
}

std::map<std::string, std::string> Program::files_in(const std::string& name) const {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / name)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder / name)] = read_file(entry);
  }
  return files;
}

}  // namespace omnishadow
