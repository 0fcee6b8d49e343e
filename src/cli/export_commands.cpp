#include "base/error.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "render/export.hpp"
#include "result/json.hpp"
#include "scene/export.hpp"

namespace omnishadow::cli {
namespace {

/// Refuses to replace any of `files`, unless the first holds the `mark` of an earlier export.
void guard_files(const std::vector<std::filesystem::path>& files, std::string_view mark) {
  if (exists(files.front()) && read_file(files.front()).contains(mark)) return;
  for (const std::filesystem::path& file : files) {
    if (exists(file)) {
      throw InputError(file.string() +
                       " is no earlier export, so it will not be replaced; choose another --out");
    }
  }
}

int write_scene(const Options& options) {
  const SceneEntry entry = find_scene(options.arguments.front());
  const std::string stem = options.setup.out / safe_file_name(entry.name);
  const std::string glb = stem + ".glb";
  const std::string json = stem + ".json";
  // `export scene room.toml --out .` must not replace the room.glb that the scene is made of.
  guard_files({glb, json}, R"("generator":"omnishadow")");
  Workbench workbench(options.setup);
  const auto write = [&] {
    const Scene& scene = workbench.open(entry);
    write_file(glb, export_glb(scene));
    write_file(json, export_json(scene));
    return result_json({.notes = workbench.notes()});
  };
  print_lines(parse_result(run_isolated(write, options.setup.workers)).notes, options);
  print_lines({"Wrote " + glb + ", and its exact matrices in " + json}, options);
  return exit_passed;
}

int write_shaders(const Options& options) {
  const auto texts = export_shaders(parse_spec(options.arguments.front()), options.setup.shaders);
  std::vector<std::filesystem::path> files{options.setup.out / "README.md"};
  for (const auto& [name, text] : texts) files.push_back(options.setup.out / name);
  guard_files(files, export_title);
  for (const auto& [name, text] : texts) {
    write_file(options.setup.out / name, text);
    print_lines({"Wrote " + (options.setup.out / name).string()}, options);
  }
  return exit_passed;
}

}  // namespace

Command export_scene_command() {
  return {.name = "export scene",
          .summary = "Write a scene as SCENE.glb, with its camera and lights",
          .arguments = one_scene_argument(),
          .shared = {Shared::size, Shared::out, Shared::timeout},
          .examples = {"omnishadow export scene level.toml --out for-my-engine"},
          .run = write_scene};
}

Command export_shaders_command() {
  return {.name = "export shaders",
          .summary = "Write a technique as stand-alone GLSL",
          .arguments = {"SPEC", "preset[:key=value,...]", 1, 1},
          .shared = {Shared::out, Shared::shaders},
          .examples = {"omnishadow export shaders atlas-depth:filter=pcf3 --out glsl"},
          .run = write_shaders};
}

}  // namespace omnishadow::cli
