#include "bench/json.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "result/json.hpp"

namespace omnishadow::bench {
namespace {

using Json = nlohmann::ordered_json;
using Run = benchmark::BenchmarkReporter::Run;

/// A repetition for each round, then the median, which carries the counters.
std::vector<Run> runs_of(const Series& series, std::int64_t family) {
  const auto rounds = static_cast<std::int64_t>(series.samples.time.size());
  const auto run_of = [&](std::int64_t round, double time, double cpu) {
    Run run;
    run.run_name.function_name = series.name;
    run.family_index = family;
    run.per_family_instance_index = 0;
    run.repetitions = rounds;
    run.repetition_index = round;
    run.iterations = round == Run::no_repetition_index ? rounds : series.samples.batch;
    run.time_unit = benchmark::kMillisecond;
    run.real_accumulated_time = time * 1e-3 * static_cast<double>(run.iterations);
    run.cpu_accumulated_time = cpu * 1e-3 * static_cast<double>(run.iterations);
    return run;
  };

  std::vector<Run> runs;
  for (std::int64_t round = 0; round < rounds; ++round) {
    Run& run = runs.emplace_back(run_of(round, series.samples.time[round], series.samples.cpu[round]));
    for (std::size_t i = 0; i < calibration_names.size(); ++i) {
      run.counters[fmt::format("{}_time", calibration_names[i])] = series.calibration[i].time[round];
      run.counters[fmt::format("{}_cpu", calibration_names[i])] = series.calibration[i].cpu[round];
    }
  }
  Run& middle = runs.emplace_back(
      run_of(Run::no_repetition_index, median(series.samples.time), median(series.samples.cpu)));
  middle.run_type = Run::RT_Aggregate;
  middle.aggregate_name = "median";
  middle.report_label = series.setting;
  middle.counters["prepare_ms"] = series.prepare_ms;
  if (series.error) middle.counters["error"] = *series.error;
  return runs;
}

Json google_json(const std::vector<Series>& all) {
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.ReportContext({});
  for (std::size_t i = 0; i < all.size(); ++i) {
    Series series = all[i];
    // The reporter copies bytes that JSON does not allow, and a file's name may hold any.
    series.name = "-";
    reporter.ReportRuns(runs_of(series, static_cast<std::int64_t>(i)));
  }
  reporter.Finalize();

  Json root = Json::parse(text.str());
  for (Json& entry : root["benchmarks"]) {
    const Series& series = all[entry["family_index"]];
    const bool aggregate = entry.contains("aggregate_name");
    entry["name"] = series.name + (aggregate ? "_median" : "");
    entry["run_name"] = series.name;
    if (!aggregate) continue;
    entry.update({{"scene", series.scene}, {"technique", series.technique}, {"clock", series.clock}});
    for (const auto& [name, field] : counter_fields) entry[name] = series.counters.*field;
  }
  return root;
}

void read_round(const Json& entry, Series& series) {
  const auto add = [&](Samples& samples, const std::string& time, const std::string& cpu) {
    samples.time.push_back(entry.at(time));
    samples.cpu.push_back(entry.at(cpu));
    if (samples.time.back() <= 0 || samples.cpu.back() <= 0) {
      throw std::invalid_argument(series.name + " has a time that is not positive");
    }
  };
  series.samples.batch = entry.at("iterations");
  add(series.samples, "real_time", "cpu_time");
  for (std::size_t i = 0; i < calibration_names.size(); ++i) {
    add(series.calibration[i], fmt::format("{}_time", calibration_names[i]),
        fmt::format("{}_cpu", calibration_names[i]));
  }
}

void read_median(const Json& entry, Series& series) {
  series.scene = entry.at("scene");
  series.technique = entry.at("technique");
  series.setting = entry.at("label");
  series.clock = entry.at("clock");
  series.prepare_ms = entry.at("prepare_ms");
  if (entry.contains("error")) series.error = entry["error"];
  for (const auto& [name, field] : counter_fields) series.counters.*field = entry.at(name);
}

std::vector<Series> read_series(const Json& entries) {
  std::vector<Series> all;
  std::map<std::string, std::size_t> places;
  for (const Json& entry : entries) {
    const auto [place, fresh] = places.try_emplace(entry.at("run_name"), all.size());
    if (fresh) all.push_back({.name = place->first});
    if (entry.at("run_type") == "iteration") read_round(entry, all[place->second]);
    if (entry.value("aggregate_name", "") == "median") read_median(entry, all[place->second]);
  }
  for (const Series& series : all) {
    if (series.samples.time.empty() || series.clock.empty()) {
      throw std::invalid_argument(series.name + " lacks its repetitions or its median");
    }
  }
  return all;
}

std::string text_of(const Json& root) {
  return root.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_of(const Interval& ratio) {
  return {{"ratio", ratio.middle}, {"low", ratio.low}, {"high", ratio.high}};
}

Json json_of(const Tuning& tuning, const TunePoint& point) {
  Json json{{"technique", point.spec.text}, {"error", point.error}, {"ms", tuning.ms(point)}};
  json.update(json_of(point.ratio));
  return json;
}

}  // namespace

std::string bench_json(const BenchResult& result) {
  Json google = google_json(result.series);
  Json root = Json::parse(result_json(result.run));
  std::set<std::string> clocks;
  for (const Series& series : result.series) clocks.insert(series.clock);

  Json& context = root["context"];
  context.update(google["context"]);
  context["cpu"] = result.machine.cpu;
  context["threads"] = result.machine.threads;
  context["renderer_threads"] = result.machine.renderer_threads;
  context["clock"] = fmt::to_string(fmt::join(clocks, ", "));
  root.emplace("comparisons", Json::array());
  root["benchmarks"] = std::move(google["benchmarks"]);
  return text_of(root);
}

BenchResult parse_bench(std::string_view json, std::string_view source) {
  try {
    const Json root = Json::parse(json);
    BenchResult result;
    // A newer format is named as such, whatever else it lacks.
    if (root.at("format") > result_format || root.contains("benchmarks")) {
      result.run = parse_result(json, source);
    }
    result.series = read_series(root.at("benchmarks"));
    const Json& context = root.at("context");
    result.machine = {context.at("cpu"), context.at("threads"), context.at("renderer_threads")};
    return result;
  } catch (const InputError&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{}: not a result of bench: {}", source, error.what()));
  }
}

std::string changes_json(const Changes& changes) {
  Json list = Json::array();
  for (const Change& change : changes.changes) {
    Json& json = list.emplace_back(
        Json{{"name", change.name}, {"verdict", change.verdict}, {"reasons", change.reasons}});
    if (change.time) json["time"] = json_of(*change.time);
    if (change.cpu) json["cpu"] = json_of(*change.cpu);
  }
  return text_of({{"format", result_format},
                  {"changes", list},
                  {"refusals", changes.refusals},
                  {"notes", changes.notes}});
}

std::string tuning_json(const Tuning& tuning, const std::string& scene, const ContextInfo& context) {
  Json frontier = Json::array();
  for (const TunePoint& point : tuning.frontier) frontier.push_back(json_of(tuning, point));
  return text_of({{"format", result_format},
                  {"context", Json::parse(result_json({.context = context}))["context"]},
                  {"scene", scene},
                  {"tried", tuning.tried},
                  {"reference", json_of(tuning, tuning.reference)},
                  {"frontier", frontier},
                  {"best", json_of(tuning, tuning.best)},
                  {"met", tuning.met}});
}

}  // namespace omnishadow::bench
