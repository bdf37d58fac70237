#include "bridge/warnings.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "bridge/array.h"
#include "bridge/handlers.h"
#include "schedule/evaluate.h"

namespace gpufuse {
namespace {

// Twice the nodes of the longest lazy graph, so that a loop which extends one needs no search.
constexpr std::size_t kMostOwed = 256;
// A node that R has dropped is searched early if it keeps this much memory alive.
constexpr std::size_t kWorthFreeing = std::size_t{8} << 20;

// A node whose warnings the calling handler of frame number `depth` must see, even if nothing
// ever computes it.
struct Owed {
  NodePtr node;
  int depth;
};

// Never destroyed, like the sources.
std::vector<Owed>& owed() {
  static auto& nodes = *new std::vector<Owed>;
  return nodes;
}

// The newest first, since a search of those covers their inputs. A fork has no device.
void search(const std::vector<NodePtr>& nodes) {
  for (auto node = nodes.rbegin(); node != nodes.rend() && !is_forked(); ++node) {
    if ((*node)->warnings) find_warnings(*node);
  }
}

void wait_for_warnings() {
  Context* open = context_if_open();
  if (open != nullptr && open->warnings().are_expected()) open->wait();
}

// Takes the nodes that `wanted` picks off the list.
template <typename Wanted>
std::vector<NodePtr> take_owed(const Wanted& wanted) {
  std::vector<NodePtr> taken;
  for (Owed& each : owed()) {
    if (wanted(each)) taken.push_back(std::move(each.node));
  }
  const auto is_taken = [](const Owed& each) { return !each.node; };
  owed().erase(std::remove_if(owed().begin(), owed().end(), is_taken), owed().end());
  return taken;
}

void owe(const std::vector<NodePtr>& nodes, int depth) {
  const bool crowded = owed().size() > kMostOwed;
  const Owed* middle = owed().data() + owed().size() / 2;
  search(take_owed([&](const Owed& each) {
    const bool dropped = each.node.use_count() == 1 && each.node->bytes_held > kWorthFreeing;
    return dropped || (crowded && &each < middle);
  }));
  for (const NodePtr& node : nodes) owed().push_back({node, depth});
}

// Method dispatch copies a call's cells, but not what they hold.
bool is_same_call(SEXP a, SEXP b) {
  for (; a != R_NilValue && b != R_NilValue; a = CDR(a), b = CDR(b)) {
    if (CAR(a) != CAR(b) || TAG(a) != TAG(b)) return false;
  }
  return a == b;
}

// The calls of a loop share their origins. One for each would outlive a collection, since only a
// finalizer frees it, and that would double the cost of an operator.
std::shared_ptr<Rcpp::RObject> shared_origin(SEXP origin) {
  static std::array<std::weak_ptr<Rcpp::RObject>, 61> recent;
  std::uintptr_t hash = 0;
  for (SEXP cell = VECTOR_ELT(origin, kCall); cell != R_NilValue; cell = CDR(cell)) {
    hash = 3 * hash + reinterpret_cast<std::uintptr_t>(CAR(cell));
  }
  std::weak_ptr<Rcpp::RObject>& slot = recent.at(hash % recent.size());
  std::shared_ptr<Rcpp::RObject> known = slot.lock();
  const auto same = [&](int field) {
    return VECTOR_ELT(*known, field) == VECTOR_ELT(origin, field);
  };
  if (!known || !same(kGeneric) || !same(kWarnOption) || !same(kPlan) ||
      !is_same_call(VECTOR_ELT(*known, kCall), VECTOR_ELT(origin, kCall))) {
    slot = known = std::make_shared<Rcpp::RObject>(origin);
  }
  return known;
}

// Records the origin of a call that is returning, and acts on the plan for it.
void plan_for(WarningSource& source) {
  std::vector<NodePtr> nodes;
  for (const std::weak_ptr<Node>& built : std::exchange(source.nodes, {})) {
    if (NodePtr node = built.lock(); node && node->warnings) nodes.push_back(std::move(node));
  }
  std::vector<int> handlers;
  const Rcpp::Shield<SEXP> origin(read_call_stack(handlers));
  if (!handlers.empty() || Rf_asInteger(VECTOR_ELT(origin, kWarnOption)) >= 2 ||
      has_global_handlers()) {
    const Rcpp::Shield<SEXP> frames(Rcpp::wrap(handlers));
    const Rcpp::Shield<SEXP> call(Rf_lang2(Rf_install("plan_warnings"), frames));
    SEXP plan = SET_VECTOR_ELT(origin, kPlan, eval_in_package(call));
    if (TYPEOF(plan) == VECSXP) {
      owe(nodes, Rf_asInteger(VECTOR_ELT(plan, 0)));
    } else if (Rf_asLogical(plan) == TRUE) {
      search(nodes);
      wait_for_warnings();
    } else if (!Rf_isNull(plan)) {
      for (const NodePtr& node : nodes) node->warnings.reset();
      return;
    }
  }
  source.origin = shared_origin(origin);
}

SEXP raising_call(WarningSource& source, SEXP handlers) {
  const int bits = source.found & ~std::exchange(source.raised, source.found);
  const Rcpp::RObject counts(source.counts ? make_array(source.counts) : R_NilValue);
  const auto& origin = *static_cast<Rcpp::RObject*>(source.origin.get());
  return Rcpp::Language("raise_warnings", bits, counts, origin, handlers);
}

}  // namespace

CallWarnings::CallWarnings() : outer_(std::exchange(running_source(), nullptr)) {}

CallWarnings::~CallWarnings() {
  const WarningSourcePtr source = std::exchange(running_source(), std::move(outer_));
  if (source && !source->origin) source->raised = ~0;
}

SEXP CallWarnings::finish(SEXP own) {
  const WarningSourcePtr& running = running_source();
  // Only nodes, unread words and news refer to a source.
  if (running.use_count() > 1) plan_for(*running);
  if (!owed().empty()) take_owed([](const Owed& each) { return !each.node->warnings; });
  if (sources_with_news().empty()) return Rf_isNull(own) ? nullptr : own;

  std::vector<WarningSourcePtr> news = std::exchange(sources_with_news(), {});
  std::sort(news.begin(), news.end(), [](auto& a, auto& b) { return a->serial < b->serial; });
  std::vector<int> frames;
  read_call_stack(frames);
  const Rcpp::RObject handlers(Rcpp::wrap(frames));
  Rcpp::Language code("{");
  for (const WarningSourcePtr& source : news) {
    if ((source->found & ~source->raised) == 0) continue;
    if (source == running) code.push_back(std::exchange(own, R_NilValue));
    if (source->origin) {
      code.push_back(Rcpp::RObject(raising_call(*source, handlers)));
    } else {
      // An outer call that is still running, or one whose warnings are about to be dropped.
      sources_with_news().push_back(source);
    }
  }
  code.push_back(own);
  return code;
}

void abandon_searches() { owed().clear(); }

void find_warnings_from(int depth) {
  search(take_owed([depth](const Owed& each) { return each.depth >= depth; }));
  wait_for_warnings();
}

}  // namespace gpufuse
