#include "render/relay.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

namespace omnishadow {

gl::ProgramSource relay_uniforms(gl::ProgramSource source) {
  gl::StageSource& vertex = source.front();
  gl::StageSource& fragment = source.back();
  std::string declarations;
  std::string copies;
  for (gl::SourceFile& file : fragment.files) {
    std::istringstream lines(file.text);
    file.text.clear();
    for (std::string line; std::getline(lines, line); file.text += line + "\n") {
      // Only `uniform TYPE NAME;` of floats, as shaders/ writes it; any other stays a uniform.
      std::istringstream words(line);
      std::string type;
      std::string variable;
      if (!line.starts_with("uniform ") || !(words >> type >> type >> variable) || !variable.ends_with(';'))
        continue;
      if (type != "float" && !type.starts_with("vec") && !type.starts_with("mat")) continue;
      const std::string name = variable.substr(0, variable.find_first_of("[;"));
      if (copies.contains(fmt::format(" = {};", name))) continue;
      line.replace(0, line.find(' '), "flat in");
      fragment.header += fmt::format("#define {0} relayed_{0}\n", name);
      declarations += fmt::format("uniform {0} {1}\nflat out {0} relayed_{1}\n", type, variable);
      copies += fmt::format("  relayed_{0} = {0};\n", name);
    }
  }
  vertex.header += "#define main own_main\n";
  vertex.files.push_back(
      {"(relayed uniforms)",
       fmt::format("#undef main\n{}void main() {{\n  own_main();\n{}}}\n", declarations, copies)});
  return source;
}

}  // namespace omnishadow
