#include "harness/workbench.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "golden/change.hpp"
#include "golden/gate.hpp"
#include "truth/truth.hpp"

namespace omnishadow {
namespace {

/// A step that every task of the scene needs, so that they all end if it goes wrong.
template <class Work>
auto shared_step(const std::string& step, const Work& work) {
  now_doing(step, Scope::group);
  auto made = work();
  now_doing("");
  return made;
}

/// A scorer for each light, or none at all if `light` has nothing for one of them.
std::vector<Scorer> make_scorers(std::size_t lights,
                                 const std::function<std::optional<LightTruth>(int)>& light) {
  std::vector<std::optional<Scorer>> made(lights);
  parallel_for(lights, [&](std::size_t index) {
    if (const std::optional<LightTruth> truth = light(static_cast<int>(index))) made[index].emplace(*truth);
  });
  std::vector<Scorer> scorers;
  for (std::optional<Scorer>& scorer : made) {
    if (!scorer) return {};
    scorers.push_back(std::move(*scorer));
  }
  return scorers;
}

/// Whether the masks judge as many pixels as when the record's budgets were scored on them.
bool masks_fit_budgets(const std::vector<Scorer>& scorers, const GoldenRecord& record) {
  for (std::size_t light = 0; light < scorers.size(); ++light) {
    const std::uint64_t judged = scorers[light].judged();
    const std::uint64_t allowed = negligible_pixels(scorers[light].golden().bytes.size());
    for (const auto* shelf : {&record.budgets, &record.engines}) {
      for (const auto& [name, budget] : *shelf) {
        if (budget.hash != record.hash) continue;
        const auto [least, most] = std::minmax(judged, budget.lights[light].judged);
        if (most - least > allowed) return false;
      }
    }
  }
  return true;
}

}  // namespace

struct OpenScene {
  SceneEntry entry;
  Scene scene;
  std::unique_ptr<Stage> stage;
  std::optional<StoredGolden> stored;
  std::vector<Scorer> scorers;
  std::vector<double> snapping;
  std::vector<std::string> tracer_notes;

  void read_golden(const Setup& setup) {
    StoredGolden found{GoldenFolder::for_reading(setup.golden, entry), {}, truth_hash(scene)};
    found.record = found.folder.read_record();
    const auto mend = [&](const char* state) {
      return fmt::format("the golden in {} is {}; run `{}`", found.folder.path().string(), state,
                         command_line("golden", entry, {}, setup));
    };
    if (!found.record) {
      found.problem = mend("missing");
    } else if (found.record->hash != found.hash || found.record->lights != std::ssize(scene.lights)) {
      const auto owner = found.folder.other_owner(*found.record);
      found.problem =
          !owner ? mend("stale: the scene has changed")
                 : fmt::format(
                       "the golden in {} is stale or another scene's: it was traced from {}; give this "
                       "one another `name` or --golden folder",
                       found.folder.path().string(), owner->string());
    } else {
      scorers = make_scorers(scene.lights.size(), [&](int light) {
        std::optional<LightTruth> truth = found.folder.read_light(light);
        if (truth && glm::ivec2(truth->golden.width, truth->golden.height) != scene.camera.size)
          truth.reset();
        return truth;
      });
      if (!masks_fit_budgets(scorers, *found.record)) scorers.clear();
      if (scorers.empty()) found.problem = mend("incomplete: a mask is missing or damaged");
      tracer_notes = found.record->notes;
    }
    stored = std::move(found);
  }
};

struct Workbench::State {
  Setup setup;
  PictureKeeper pictures{setup.out};
  std::unique_ptr<Device> device;
  std::string no_context;  ///< Why there is no device, once that has been tried.
  std::unique_ptr<OpenScene> open;
};

Workbench::Workbench(Setup setup) : state_(std::make_unique<State>(State{std::move(setup)})) {}

Workbench::~Workbench() = default;

const Setup& Workbench::setup() const { return state_->setup; }

const Scene& Workbench::open(const SceneEntry& entry) {
  std::unique_ptr<OpenScene>& open = state_->open;
  if (!open || open->entry.file != entry.file) {
    open.reset();
    open = shared_step("loading " + entry.file.string(), [&] {
      return std::make_unique<OpenScene>(OpenScene{entry, load_scene(entry.file, state_->setup.size)});
    });
  }
  return open->scene;
}

int Workbench::lights() const { return static_cast<int>(state_->open->scene.lights.size()); }

Device& Workbench::device() {
  if (!state_->device && state_->no_context.empty()) {
    try {
      state_->device = shared_step("opening a context", [&] {
        return std::make_unique<Device>(state_->setup.context, state_->setup.shaders);
      });
    } catch (const ContextError& error) {
      state_->no_context = error.what();
    }
  }
  if (!state_->device) throw ContextError(state_->no_context);
  return *state_->device;
}

std::optional<ContextInfo> Workbench::context() const {
  return state_->device ? std::optional(state_->device->context().info()) : std::nullopt;
}

Stage& Workbench::stage() {
  OpenScene& open = *state_->open;
  if (!open.stage) {
    Device& gl = device();
    open.stage = shared_step("uploading the scene", [&] { return std::make_unique<Stage>(gl, open.scene); });
  }
  return *open.stage;
}

StoredGolden& Workbench::stored() {
  OpenScene& open = *state_->open;
  if (!open.stored) open.read_golden(state_->setup);
  return open.stored.value();
}

void Workbench::forget_golden() {
  state_->open->stored.reset();
  state_->open->scorers.clear();
  state_->open->snapping.clear();
}

const std::vector<Scorer>& Workbench::scorers() {
  stored();
  OpenScene& open = *state_->open;
  if (open.scorers.empty()) {
    Truth truth = shared_step("tracing the scene", [&] { return trace_truth(open.scene); });
    open.scorers =
        make_scorers(truth.lights.size(), [&](int light) { return std::move(truth.lights[light]); });
    open.tracer_notes = std::move(truth.notes);
  }
  return open.scorers;
}

const std::vector<double>& Workbench::snapping() {
  std::vector<double>& snapping = state_->open->snapping;
  if (snapping.empty()) {
    const int own_bits = state_->device ? state_->device->context().features().subpixel_bits : 8;
    for (const Scorer& scorer : scorers()) {
      snapping.push_back(snapping_pixels(scorer.golden(), state_->setup.subpixel_bits.value_or(own_bits)));
    }
  }
  return snapping;
}

PictureKeeper& Workbench::pictures() { return state_->pictures; }

std::vector<std::string> Workbench::notes() const {
  std::vector<std::string> notes;
  if (const OpenScene* open = state_->open.get()) {
    for (const auto* list : {&open->scene.notes, &open->tracer_notes}) {
      for (const std::string& note : *list) notes.push_back(open->entry.name + ": " + note);
    }
  }
  return notes;
}

}  // namespace omnishadow
