#include "cli/parse.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "spec/spec.hpp"

namespace omnishadow::cli {
namespace {

/// The shared options that need more than CLI11 to become Options.
struct Typed {
  std::string size;
  std::string shard;
  std::string out = "out";
  std::string golden;
  std::string shaders;
};

/// Each worker holds a whole scene, and the driver has threads of its own: more than a few only cost memory.
int default_jobs() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? std::min(CPU_COUNT(&cpus), 4) : 1;
}

CLI::Validator one_of(const std::string& what, const std::vector<std::string>& words) {
  return {[=](const std::string& word) {
            return std::ranges::count(words, word) != 0 ? std::string() : unknown_word(what, word, words);
          },
          ""};
}

CLI::Validator not_empty() {
  return {[](const std::string& word) { return std::string(word.empty() ? "the value is empty" : ""); }, ""};
}

void add_shared(CLI::App& app, Shared shared, Options& options, Typed& typed) {
  const auto add = [&](const char* name, const char* value, auto& target, const char* help) {
    return app.add_option(name, target, help)->type_name(value)->check(not_empty());
  };
  Setup& setup = options.setup;
  switch (shared) {
    case Shared::techniques:
      add("-t,--technique", "SPEC", options.techniques, "preset[:key=value,...]; may be repeated")
          ->allow_extra_args(false);
      break;
    case Shared::context:
      add("--api", "API", setup.context.api, "gl (default), gles, or gles3.0 for nothing past ES 3.0")
          ->check(one_of("API", {"gl", "gles", "gles3.0"}));
      add("--platform", "NAME", setup.context.platform, "egl or osmesa (default: EGL, else OSMesa)")
          ->check(one_of("platform", {"egl", "osmesa"}));
      add("--device", "N", setup.context.device, "The EGL device, as `omnishadow info` numbers them");
      break;
    case Shared::size:
      add("--size", "WxH", typed.size, "The image size, in place of the scene's");
      break;
    case Shared::out:
      add("--out", "DIR", typed.out, "Where to write (default: out)");
      break;
    case Shared::golden:
      add("--golden", "DIR", typed.golden, "Goldens and budgets (default: golden, else the bundled ones)");
      break;
    case Shared::shaders:
      add("--shaders", "DIR", typed.shaders, "An edited copy of shaders/");
      break;
    case Shared::json:
      app.add_flag("--json", options.json, "Print the result as JSON, and nothing else, on stdout");
      break;
    case Shared::require_all:
      app.add_flag("--require-all", options.require_all, "Fail a technique that the context cannot run");
      break;
    case Shared::jobs:
      add("-j,--jobs", "N", setup.workers.jobs,
          "Worker processes, a scene each (default: the cores, at most 4)");
      break;
    case Shared::timeout:
      add("--timeout", "SECONDS", setup.workers.timeout, "Count a step this long as a hang (default: 300)");
      break;
    case Shared::subpixel_bits:
      add("--subpixel-bits", "N", setup.subpixel_bits,
          "Allow for a rasteriser this coarse, from 4 to 8 (default: the driver's)")
          ->check(CLI::Range(4, 8).description(""));
      break;
    case Shared::shard:
      add("--shard", "I/N", typed.shard, "Run only part I of N, counting from 1");
      break;
  }
}

void add_own(CLI::App& app, const Option& option) {
  std::visit(
      [&]<class T>(T* target) {
        if constexpr (std::is_same_v<T, bool>) {
          app.add_flag(option.name, *target, option.help);
        } else {
          app.add_option(option.name, *target, option.help)
              ->type_name(option.value)
              ->check(not_empty())
              ->allow_extra_args(false);
        }
      },
      option.target);
}

/// Two whole numbers with one of `separators` between them.
std::optional<glm::ivec2> parse_pair(std::string_view text, std::string_view separators) {
  glm::ivec2 pair{};
  const char* end = std::to_address(text.end());
  const auto first = std::from_chars(std::to_address(text.begin()), end, pair.x);
  if (first.ec != std::errc() || first.ptr == end || !separators.contains(*first.ptr)) return {};
  const auto second = std::from_chars(first.ptr + 1, end, pair.y);
  if (second.ec != std::errc() || second.ptr != end) return {};
  return pair;
}

void resolve(const Typed& typed, Options& options) {
  Setup& setup = options.setup;
  setup.out = typed.out;
  setup.golden = typed.golden;
  setup.shaders = typed.shaders;
  if (!typed.size.empty()) {
    const auto size = setup.size = parse_pair(typed.size, "xX");
    if (!size || std::min(size->x, size->y) < 1 || std::max(size->x, size->y) > limits::image_side) {
      throw InputError(fmt::format("--size must be WxH, each from 1 to the limit of {}, got \"{}\"",
                                   limits::image_side, typed.size));
    }
  }
  if (!typed.shard.empty()) {
    const auto shard = parse_pair(typed.shard, "/");
    if (!shard || shard->x < 1 || shard->x > shard->y) {
      throw InputError(fmt::format("--shard must be I/N with I from 1 to N, got \"{}\"", typed.shard));
    }
    options.shard = {shard->x, shard->y};
  }
  if (setup.workers.jobs < 1) throw InputError("--jobs must be at least 1");
  if (!(setup.workers.timeout > 0)) throw InputError("--timeout must be a positive number of seconds");
  if (setup.context.device.value_or(0) < 0) throw InputError("--device must be 0 or more");
  std::error_code unreadable;
  if (!setup.shaders.empty() && !is_directory(setup.shaders, unreadable)) {
    throw InputError(fmt::format("--shaders: {} is not a folder", typed.shaders));
  }
  for (const auto& folder : {setup.out, setup.golden}) {
    if (exists(folder, unreadable) && !is_directory(folder, unreadable) && folder != "out") {
      throw InputError(fmt::format("{} is a file, where a folder is needed", folder.string()));
    }
  }
  for (const std::string& technique : options.techniques) parse_spec(technique);
}

CLI::App* add_command(CLI::App& root, const Command& command, Options& options, Typed& typed) {
  CLI::App* parent = &root;
  const std::size_t space = command.name.find(' ');
  if (space != std::string::npos) {
    const std::string verb = command.name.substr(0, space);
    const auto known = root.get_subcommands([&](const CLI::App* app) { return app->get_name() == verb; });
    parent = known.empty() ? root.add_subcommand(verb, command.summary) : known.front();
    if (!known.empty()) parent->description(parent->get_description() + "\n" + command.summary);
    parent->footer((known.empty() ? "Examples:" : parent->get_footer()) + "\n  " + command.examples.front());
  }
  CLI::App* app = parent->add_subcommand(command.name.substr(space + 1), command.summary);
  if (!command.arguments.name.empty()) {
    app->add_option(command.arguments.name, options.arguments, command.arguments.help)->type_name("");
  }
  for (const Shared shared : command.shared) add_shared(*app, shared, options, typed);
  for (const Option& option : command.options) add_own(*app, option);
  app->footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
  return app;
}

/// Throws for the first word that CLI11 had no place for, with the nearest one that it knows.
void refuse_strays(const CLI::App& app) {
  const std::vector<std::string> strays = app.remaining();
  const auto stray = std::ranges::find_if(strays, [](const std::string& word) { return word != "--"; });
  if (stray != strays.end()) {
    const bool is_option = stray->starts_with('-');
    std::vector<std::string> known;
    if (is_option) {
      for (const CLI::Option* option : app.get_options()) {
        for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
      }
    } else {
      for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    }
    if (known.empty())
      throw InputError(fmt::format("{} takes no argument, got \"{}\"", app.get_name(), *stray));
    throw InputError(unknown_word(is_option ? app.get_name() + " option" : "command",
                                  stray->substr(0, stray->find('=')), known));
  }
  for (const CLI::App* command : app.get_subcommands()) refuse_strays(*command);
}

void check_arguments(const Command& command, const Options& options) {
  const Arguments& wanted = command.arguments;
  const auto count = std::ssize(options.arguments);
  if (count >= wanted.least && (wanted.most < 0 || count <= wanted.most)) return;
  throw InputError(fmt::format("{} takes {} {} argument{} ({}), got {}; for example: {}", command.name,
                               wanted.least == wanted.most ? "exactly"
                               : count < wanted.least      ? "at least"
                                                           : "at most",
                               count < wanted.least ? wanted.least : wanted.most,
                               (count < wanted.least ? wanted.least : wanted.most) == 1 ? "" : "s",
                               wanted.name, count, command.examples.front()));
}

}  // namespace

int dispatch(const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App root("How wrong a point-light shadow technique is, against ray-traced truth, and what it costs.",
                "omnishadow");
  root.set_version_flag("--version", "omnishadow " OMNISHADOW_VERSION);
  root.allow_extras()->require_subcommand(0, 1);
  root.get_formatter()->label("SUBCOMMAND", "COMMAND");
  root.group("Commands");

  Options options;
  options.setup.workers.jobs = default_jobs();
  Typed typed;
  std::vector<CLI::App*> apps;
  apps.reserve(commands.size());
  for (const Command& command : commands) apps.push_back(add_command(root, command, options, typed));
  root.footer(
      "Start with `omnishadow run`; `omnishadow COMMAND --help` has each command's options and examples.\n"
      "Exit status: 0 passed; 1 a check failed or a case crashed; 2 bad usage or input;\n"
      "3 no usable context, or one that cannot run a technique that was asked for by name.");

  try {
    root.parse(argc, argv);
  } catch (const CLI::Success& answered) {
    return root.exit(answered);
  } catch (const CLI::ParseError& error) {
    throw InputError(error.what());
  }
  refuse_strays(root);
  for (std::size_t index = 0; index < commands.size(); ++index) {
    if (!apps[index]->parsed()) continue;
    check_arguments(commands[index], options);
    resolve(typed, options);
    return commands[index].run(options);
  }
  fmt::print(stderr, "{}", root.help());
  return exit_bad_input;
}

}  // namespace omnishadow::cli
