#include "bench/rounds.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <numeric>
#include <string>

namespace omnishadow::bench {
namespace {

constexpr double rounds_worth_waiting_for = 12;
constexpr double settled_width = 1.06;  // High over low.
constexpr double shortest_ms = 1e-6;    // Ratios and logarithms need a time above 0.

/// Google Benchmark also takes its flags from BENCHMARK_* variables, which must not change the rounds.
void fix_benchmark_flags() {
  std::vector<std::string> flags{"omnishadow",
                                 "--benchmark_list_tests=false",
                                 "--benchmark_repetitions=1",
                                 "--benchmark_min_warmup_time=0",
                                 "--benchmark_enable_random_interleaving=false",
                                 "--benchmark_out="};
  std::vector<char*> arguments;
  arguments.reserve(flags.size());
  for (std::string& flag : flags) arguments.push_back(flag.data());
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  benchmark::BenchmarkReporter::Context::executable_name = "omnishadow";  // It kept a pointer into `flags`.
}

/// One heat under way. Google Benchmark can shuffle repetitions but not pair them, and sets no limit on wall
/// time, so each round is a run of its own: one iteration of each workload.
class Race : benchmark::BenchmarkReporter {
 public:
  explicit Race(const Heat& heat) : heat_(heat), order_(heat.workloads.size(), std::random_device{}()) {
    restart();
  }

  void restart() { result_.samples.assign(heat_.workloads.size(), {}); }

  void run_round(const Budget& budget) {
    const double start = budget.now();
    std::exception_ptr thrown;  // SkipWithError would carry on, and report success.
    const auto guarded = [&](const auto& step) {
      try {
        if (!thrown) step();
      } catch (...) {
        thrown = std::current_exception();
      }
    };
    budget.each_round();
    for (const std::size_t index : order_.next()) {
      const auto body = [&, index](benchmark::State& state) {
        const Workload& workload = heat_.workloads[index];
        guarded(workload.ready);
        while (state.KeepRunning()) {
          guarded([&] {
            const Lap lap = workload.run();
            state.SetIterationTime(lap.seconds);
            result_.samples[index].batch = lap.runs;
          });
        }
      };
      benchmark::RegisterBenchmark(std::to_string(index).c_str(), body)
          ->Iterations(1)
          ->UseManualTime()
          ->MeasureProcessCPUTime()
          ->Unit(benchmark::kMillisecond);
    }
    benchmark::RunSpecifiedBenchmarks(this, ".");
    benchmark::ClearRegisteredBenchmarks();
    if (thrown) std::rethrow_exception(thrown);
    spent_ += budget.now() - start;
    ++rounds_run_;
  }

  double seconds_a_round() const { return spent_ / rounds_run_; }

  HeatResult finish(double deadline, const Budget& budget) {
    while (true) {
      const std::size_t rounds = result_.rounds();
      const bool late = budget.now() + seconds_a_round() > deadline;
      if (rounds > 0 && (late || rounds >= budget.most_rounds)) {
        result_.risk = final_risk(rounds);
        return result_;
      }
      if (const auto risk = early_risk(rounds)) {
        result_.risk = *risk;
        if (settled()) return result_;
      }
      run_round(budget);
    }
  }

 private:
  bool settled() const {
    return std::ranges::all_of(heat_.pairings, [&](const Pairing& pairing) {
      const Interval ratio = result_.ratio(pairing.over, pairing.under);
      return ratio.high <= ratio.low * settled_width &&
             (!pairing.needs_verdict || verdict_of(ratio) != "inconclusive");
    });
  }

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      Samples& samples = result_.samples[std::stoul(run.run_name.function_name)];
      samples.time.push_back(std::max(run.GetAdjustedRealTime(), shortest_ms));
      samples.cpu.push_back(std::max(run.GetAdjustedCPUTime() / samples.batch, shortest_ms));
    }
  }

  const Heat& heat_;
  RunningOrder order_;
  HeatResult result_;
  double spent_ = 0;
  int rounds_run_ = 0;
};

}  // namespace

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

RunningOrder::RunningOrder(std::size_t count, std::uint32_t seed) : workloads_(count), random_(seed) {
  std::iota(workloads_.begin(), workloads_.end(), 0);
}

std::vector<std::size_t> RunningOrder::next() {
  const std::size_t count = workloads_.size();
  const std::size_t row = round_++ % count;
  if (row == 0) std::ranges::shuffle(workloads_, random_);
  std::vector<std::size_t> order;
  for (std::size_t place = 0; place < count; ++place) {
    const std::size_t offset = place % 2 == 1 ? (place + 1) / 2 : count - place / 2;  // 0, 1, -1, 2, -2, ...
    order.push_back(workloads_[(row + offset) % count]);
  }
  return order;
}

std::vector<HeatResult> run_heats(const std::vector<Heat>& heats, const Budget& budget) {
  fix_benchmark_flags();
  const double start = budget.now();
  std::vector<Race> races(heats.begin(), heats.end());
  double round_of_the_rest = 0;
  for (Race& race : races) {
    race.run_round(budget);
    round_of_the_rest += race.seconds_a_round();
  }
  const double seconds = std::max(
      budget.seconds, std::min(budget.most_seconds, (rounds_worth_waiting_for + 2) * round_of_the_rest));
  // The first round prices the heats. It is also a last warm-up, unless there will be too few to spare it.
  const bool spare_first = seconds > 8 * round_of_the_rest;

  std::vector<HeatResult> results;
  for (Race& race : races) {
    const double round = race.seconds_a_round();
    const double share = round < round_of_the_rest ? round / round_of_the_rest : 1;
    round_of_the_rest -= round;
    if (spare_first) race.restart();
    const double now = budget.now();
    results.push_back(race.finish(now + share * (start + seconds - now), budget));
  }
  return results;
}

}  // namespace omnishadow::bench
