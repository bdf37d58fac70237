#include "codegen/compile.h"

#include <algorithm>
#include <future>
#include <thread>

#include "backend/detached_call.h"
#include "backend/wait.h"
#include "codegen/disk_cache.h"
#include "memory/context.h"
#include "memory/heuristics.h"
#include "memory/host.h"
#include "memory/trace.h"

namespace gpufuse {
namespace {

using Programs = std::vector<std::unique_ptr<Program>>;

// Counts the starts and the stops of drafting, so it is odd in between.
int period = 0;
bool is_drafting() { return period % 2 == 1; }

// An optimised program that another thread is making.
class Optimisation {
 public:
  Optimisation(Device& device, const std::string& source)
      : key_(cache_key(device.compiler_identity(), source)),
        job_(std::async(std::launch::async, [&device, source] { return device.compile(source); })) {
  }

  // Whether it has ended within this time.
  bool ends(std::chrono::milliseconds patience = {}) {
    if (!job_.valid()) return true;
    if (job_.wait_for(patience) != std::future_status::ready) return false;
    try {
      program_ = job_.get();
      write_cached_binary(key_, program_->binary());
    } catch (const Error&) {
      // The draft stays in use.
    }
    return true;
  }
  // Null until it has ended, or if it has failed.
  Program* program() const { return program_.get(); }

 private:
  std::string key_;
  std::future<std::unique_ptr<Program>> job_;
  std::unique_ptr<Program> program_;
};

// Never destroyed, since that would wait for threads which a forked child does not have.
std::vector<std::shared_ptr<Optimisation>>& running() {
  static auto& all = *new std::vector<std::shared_ptr<Optimisation>>;
  const auto has_ended = [](const std::shared_ptr<Optimisation>& one) { return one->ends(); };
  all.erase(std::remove_if(all.begin(), all.end(), has_ended), all.end());
  return all;
}

class DraftedProgram final : public Program {
 public:
  DraftedProgram(std::unique_ptr<Program> draft, std::shared_ptr<Optimisation> optimisation)
      : draft_(std::move(draft)), optimisation_(std::move(optimisation)) {}

  Kernel& kernel(const std::string& name) override { return current().kernel(name); }
  KernelLimits limits(const std::string& name) override { return current().limits(name); }
  std::string binary() const override { return current().binary(); }

 private:
  Program& current() const {
    if (!optimisation_->ends() && period != period_) {
      const Span span(Activity::compile, "generated kernel");
      while (!optimisation_->ends(kInterruptPeriod)) poll_interrupt();
    }
    return optimisation_->program() != nullptr ? *optimisation_->program() : *draft_;
  }

  // It stays loaded, since its launches may still be running.
  std::unique_ptr<Program> draft_;
  std::shared_ptr<Optimisation> optimisation_;
  int period_ = period;
};

Programs compile_side_by_side(Device& device, const std::vector<std::string>& sources,
                              bool drafts) {
  const auto programs = std::make_shared<Programs>();
  detached_call([&device, sources, drafts, programs] {
    std::vector<std::future<std::unique_ptr<Program>>> jobs;
    jobs.reserve(sources.size());
    for (const std::string& source : sources) {
      jobs.push_back(std::async(jobs.empty() ? std::launch::deferred : std::launch::async, [&] {
        return drafts ? device.compile_draft(source) : device.compile(source);
      }));
    }
    for (auto& job : jobs) programs->push_back(job.get());
  });
  return std::move(*programs);
}

}  // namespace

Programs compile_all(const std::vector<std::string>& sources, bool portable) {
  const Span span(Activity::compile, !portable            ? "user's kernel"
                                     : sources.size() > 1 ? "generated kernels"
                                                          : "generated kernel");
  const auto start = Heuristics::Clock::now();
  Device& device = context().device();
  const bool drafts = portable && is_drafting() && device.has_drafts() &&
                      running().size() + sources.size() < static_cast<std::size_t>(host::threads());
  std::vector<std::shared_ptr<Optimisation>> optimisations;
  for (std::size_t k = 0; drafts && k < sources.size(); ++k) {
    optimisations.push_back(std::make_shared<Optimisation>(device, sources[k]));
    running().push_back(optimisations.back());
  }
  Programs programs = compile_side_by_side(device, sources, drafts);
  for (std::size_t k = 0; k < sources.size(); ++k) {
    ++stats().compiles;
    if (drafts) {
      programs[k] = std::make_unique<DraftedProgram>(std::move(programs[k]), optimisations[k]);
    } else {
      write_cached_binary(cache_key(device.compiler_identity(), sources[k]), programs[k]->binary());
    }
  }
  const std::chrono::duration<double, std::nano> spent = Heuristics::Clock::now() - start;
  if (is_drafting() && !context().is_cpu()) heuristics().compiling_credit -= spent.count();
  return programs;
}

void start_drafting() { period += is_drafting() ? 0 : 1; }

void stop_drafting() { period += is_drafting() ? 1 : 0; }

void finish_drafts() {
  while (!running().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace gpufuse
