#include <fmt/format.h>

#include <future>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/outcome.hpp"
#include "image/png.hpp"
#include "result/json.hpp"

namespace omnishadow::cli {
namespace {

void write_pictures(Workbench& workbench, const Case& job, CaseResult& result) {
  const Spec spec = parse_spec(job.technique, job.scene.shadow_size);
  check_shadow_memory(spec, result.lights);
  workbench.scorers();  // For the tracer's notes, such as a light that is shut in.
  Stage& stage = workbench.stage();
  now_doing("drawing the shadow maps");
  Renderer renderer(stage, spec);
  renderer.shadow_pass();
  result.shaders = renderer.shaders();

  std::future<void> writing;  // Each picture is encoded while the next is drawn.
  const auto write = [&](const std::string& name, const auto& draw) {
    now_doing("drawing " + name);
    Image image = draw();
    if (writing.valid()) writing.get();
    writing = std::async(std::launch::async, [file = workbench.setup().out / name, drawn = std::move(image)] {
      write_png(file, drawn);
    });
    return name;
  };
  for (int light = 0; light < result.lights; ++light) {
    write(fmt::format("mask-{}.png", light), [&] { return renderer.mask(light); });
  }
  result.shaded = write("shaded.png", [&] { return renderer.shaded(); });
  result.shadow_map = write("shadowmap.png", [&] { return renderer.shadow_map(); });
  writing.get();
}

int render_scene(const Options& options) {
  if (options.techniques.size() != 1) throw InputError("render takes one technique, as in `-t cube`");
  const Findings findings = run_cases(
      "render",
      plan_cases(find_scenes(options.arguments), options.techniques, Defaults::presets, options.setup),
      options.setup, write_pictures);
  print_lines(findings.run.notes, options);
  for (const CaseResult& result : findings.run.results) {
    if (options.json) fmt::print("{}", result_json(findings.run));
    if (result.status == Status::unbudgeted) {
      print_lines({fmt::format("Wrote mask-0.png{}, shaded.png and shadowmap.png into {}",
                               result.lights > 1 ? fmt::format(" to mask-{}.png", result.lights - 1) : "",
                               options.setup.out.string())},
                  options);
    } else if (result.status != Status::unsupported) {
      print_error(
          fmt::format("{} / {}: {}", result.scene, result.technique, fmt::join(result.messages, "\n")));
    }
  }
  return conclude(findings);
}

}  // namespace

Command render_command() {
  using enum Shared;
  return {.name = "render",
          .summary = "Write one technique's masks, shaded picture and shadow map",
          .arguments = one_scene_argument(),
          .shared = {techniques, context, size, out, golden, shaders, json, timeout},
          .examples = {"omnishadow render level.glb -t cube",
                       "omnishadow render level.toml -t atlas:filter=pcf3 --size 1920x1080 --out pictures"},
          .run = render_scene};
}

}  // namespace omnishadow::cli
