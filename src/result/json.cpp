#include "result/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"

namespace omnishadow {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, 5> status_names{"pass", "fail", "unsupported", "crashed",
                                                       "unbudgeted"};

// Each `fields` names a struct's members once, for the writer and the reader alike.

void fields(auto& io, Scores& scores) {
  for (const auto& [name, value] : score_fields) io.required(name, scores.*value);
}

void fields(auto& io, Pixel& pixel) {
  io.required("x", pixel.x);
  io.required("y", pixel.y);
}

void fields(auto& io, ContextInfo& context) {
  io.required("renderer", context.renderer);
  io.required("version", context.version);
  io.optional("vendor", context.vendor);
  io.required("api", context.api);
  io.required("platform", context.platform);
  io.optional("software", context.software);
}

void fields(auto& io, ShaderOrigin& shaders) {
  io.optional("source", shaders.source);
  io.optional("hash", shaders.hash);
}

void fields(auto& io, Counters& counters) {
  io.optional("passes", counters.passes);
  io.optional("draws", counters.draws);
  io.optional("triangles", counters.triangles);
  io.optional("attachment_bytes", counters.attachment_bytes);
  io.optional("taps", counters.taps);
  io.optional("storage_bytes", counters.storage_bytes);
}

void fields(auto& io, LightResult& light) {
  fields(io, light.scores);
  io.optional("judged", light.judged);
  io.optional("worst", light.worst);
  io.optional("golden", light.golden);
  io.optional("mask", light.mask);
  io.optional("diff", light.diff);
}

void fields(auto& io, PhaseTime& time) {
  io.required("phase", time.phase);
  io.required("median_ms", time.median);
  io.required("low_ms", time.low);
  io.required("high_ms", time.high);
  io.optional("cpu_ms", time.cpu);
  io.optional("counters", time.counters);
}

void fields(auto& io, CaseResult& result) {
  io.required("scene", result.scene);
  io.optional("description", result.description);
  io.optional("triangles", result.triangles);
  io.optional("lights", result.lights);
  io.required("technique", result.technique);
  io.required("status", result.status);
  if (io.has("error", result.scores)) fields(io, result.scores.value());
  io.optional("messages", result.messages);
  io.optional("budget", result.budget);
  io.optional("per_light", result.per_light);
  io.optional("times", result.times);
  io.optional("shaders", result.shaders);
  io.optional("shaded", result.shaded);
  io.optional("shadow_map", result.shadow_map);
}

void fields(auto& io, Comparison& comparison) {
  io.required("scene", comparison.scene);
  io.required("phase", comparison.phase);
  io.required("baseline", comparison.baseline);
  io.required("technique", comparison.technique);
  io.required("ratio", comparison.ratio);
  io.required("low", comparison.low);
  io.required("high", comparison.high);
  io.required("verdict", comparison.verdict);
  io.optional("differs", comparison.differs);
}

void fields(auto& io, SweepPoint& point) {
  io.required("scene", point.scene);
  io.required("technique", point.technique);
  io.required("key", point.key);
  io.required("value", point.value);
  io.required("error", point.error);
  io.optional("times", point.times);
}

void fields(auto& io, RunResult& run) {
  io.optional("command", run.command);
  io.optional("context", run.context);
  io.required("results", run.results);
  io.optional("comparisons", run.comparisons);
  io.optional("sweeps", run.sweeps);
  io.optional("notes", run.notes);
}

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

struct ResultWriter {
  Json object = Json::object();

  static Json write(Plain auto& value) { return value; }
  static Json write(Status& status) { return name_of(status); }
  template <class T>
  static Json write(std::optional<T>& value) {
    return value ? write(*value) : Json();
  }
  template <class T>
  static Json write(std::vector<T>& values) {
    Json list = Json::array();
    for (T& value : values) list.push_back(write(value));
    return list;
  }
  static Json write(auto& record) {
    ResultWriter writer;
    fields(writer, record);
    return std::move(writer.object);
  }

  void required(const char* name, auto& value) { object[name] = write(value); }
  void optional(const char* name, auto& value) {
    Json json = write(value);
    if (!json.empty() && !(json.is_string() && json.get_ref<const std::string&>().empty()))
      object[name] = std::move(json);
  }
  static bool has(const char* /*name*/, const std::optional<Scores>& scores) { return scores.has_value(); }
};

struct ResultReader {
  const Json& object;

  static void read(const Json& json, Plain auto& value) { json.get_to(value); }
  static void read(const Json& json, Status& status) {
    const auto* found = std::ranges::find(status_names, json.get<std::string>());
    if (found == status_names.end()) throw std::invalid_argument("unknown status " + json.dump());
    status = static_cast<Status>(found - status_names.begin());
  }
  template <class T>
  static void read(const Json& json, std::optional<T>& value) {
    read(json, value.emplace());
  }
  template <class T>
  static void read(const Json& json, std::vector<T>& values) {
    for (const Json& item : json.get_ref<const Json::array_t&>()) read(item, values.emplace_back());
  }
  static void read(const Json& json, auto& record) {
    ResultReader reader{json};
    fields(reader, record);
  }

  void required(const char* name, auto& value) { read(object.at(name), value); }
  void optional(const char* name, auto& value) {
    if (object.contains(name) && !object[name].is_null()) required(name, value);
  }
  bool has(const char* name, std::optional<Scores>& scores) const {
    if (object.contains(name)) scores.emplace();
    return scores.has_value();
  }
};

}  // namespace

std::string_view name_of(Status status) { return status_names.at(std::to_underlying(status)); }

std::string result_json(const RunResult& run) {
  ResultWriter writer;
  writer.object["format"] = result_format;
  RunResult copy = run;  // `fields` serves the reader too, so it takes no const.
  fields(writer, copy);
  return writer.object.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

RunResult parse_result(std::string_view json, std::string_view source) {
  RunResult run;
  int format = 0;
  try {
    const Json root = Json::parse(json);
    root.at("format").get_to(format);
    if (format <= result_format) ResultReader::read(root, run);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: not a result of run, validate or score: {}", source, error.what()));
  }
  if (format > result_format) {
    throw InputError(fmt::format("{}: format {} is newer than this omnishadow reads ({}); upgrade it", source,
                                 format, result_format));
  }
  return run;
}

RunResult read_result(const std::filesystem::path& file) {
  return parse_result(read_file(file), file.string());
}

}  // namespace omnishadow
