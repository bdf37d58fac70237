#include "bridge/in_place.h"

#include <algorithm>
#include <optional>
#include <string_view>

#include "algorithms/subscript/assign.h"
#include "bridge/array.h"
#include "bridge/placement.h"
#include "bridge/subscript.h"
#include "memory/heuristics.h"
#include "schedule/evaluate.h"

namespace gpufuse {
namespace {

// A copy of fewer elements takes no longer than a launch.
constexpr Index kCostlyCopy = Index{1} << 20;
// What is stored in order to spare a copy is at most this share of it.
constexpr Index kPartsPerArray = 8;

// Stores the small lazy arrays that read x, as `X[, j]` does in `X[, j] <- 2 * X[, j]`.
void detach_parts(const NodePtr& x) {
  for (const NodePtr::weak_type& noted : heuristics().recent_parts) {
    const NodePtr part = noted.lock();
    const bool reads = part && !part->is_leaf() && part->inputs[0] == x;
    if (reads && part->length <= x->length / kPartsPerArray) evaluate_anywhere(part);
  }
}

bool replace_on_device(SEXP x, SEXP subscripts, SEXP value) {
  if (place(work_on({x}, 0)) != Place::device || !context().info().fp64) return false;
  const NodePtr& node = node_slot(x);
  if (!node->is_stored()) return false;
  if (node.use_count() > 1 && node->length >= kCostlyCopy) detach_parts(node);
  if (node.use_count() > 1) return false;

  const std::vector<Subscript> chosen = read_subscripts(x, subscripts);
  const auto has_missing = [](const Subscript& subscript) { return subscript.has_missing(); };
  const bool fits =
      XLENGTH(value) == 1 || (XLENGTH(value) == chosen_length(chosen) &&
                              std::none_of(chosen.begin(), chosen.end(), has_missing));
  if (!fits || (XLENGTH(value) > node->length / 2 && XLENGTH(value) > 1)) return false;
  const NodePtr values = node_of(value, prefers_float({x, value}), Numbers::any);
  return assign_in_place(node, chosen, values);
}

// From 0, or nothing unless all are positive and within the extent.
std::optional<std::vector<Index>> plain_positions(SEXP subscript, Index extent) {
  const bool gap = subscript == R_MissingArg;
  std::vector<Index> places(gap ? extent : XLENGTH(subscript));
  for (Index k = 0; k < static_cast<Index>(places.size()); ++k) {
    const double place = gap                            ? static_cast<double>(k + 1)
                         : TYPEOF(subscript) == REALSXP ? REAL_ELT(subscript, k)
                                                        : INTEGER_ELT(subscript, k);
    if (!(place >= 1 && place <= static_cast<double>(extent))) return std::nullopt;
    places[k] = static_cast<Index>(place) - 1;
  }
  return places;
}

template <typename T>
void write_cells(T* out, const T* values, bool single, const std::vector<Index>& rows,
                 const std::vector<Index>& cols, Index height) {
  for (const Index col : cols) {
    for (const Index row : rows) out[row + col * height] = single ? *values : *values++;
  }
}

bool replace_on_the_host(SEXP x, SEXP subscripts, SEXP value) {
  static SEXP float_mark = Rf_install("gpu_type");
  // R's types are numbered from the narrowest.
  if (TYPEOF(x) > REALSXP || TYPEOF(value) > TYPEOF(x) || is_only_on_device(value) ||
      !Rf_isNull(Rf_getAttrib(x, float_mark))) {
    return false;
  }
  SEXP first = VECTOR_ELT(subscripts, 0);
  const bool flat = Rf_xlength(subscripts) == 1;
  if (flat ? Rf_isArray(first) != FALSE : Rf_xlength(subscripts) > 2 || Rf_isMatrix(x) == FALSE) {
    return false;
  }
  const Index height = flat ? XLENGTH(x) : Rf_nrows(x);
  const auto count_of = [&](int k) {
    SEXP subscript = VECTOR_ELT(subscripts, k);
    const Index extent = k == 0 ? height : Rf_ncols(x);
    return static_cast<double>(subscript == R_MissingArg ? extent : XLENGTH(subscript));
  };
  const double count = flat ? count_of(0) : count_of(0) * count_of(1);
  const bool single = XLENGTH(value) == 1;
  if (!single && static_cast<double>(XLENGTH(value)) != count) return false;
  if (place(work_on({}, 0, count)) != Place::host) return false;

  const auto rows = plain_positions(first, height);
  const auto cols =
      flat ? std::vector<Index>{0} : plain_positions(VECTOR_ELT(subscripts, 1), Rf_ncols(x));
  if (!rows || !cols) return false;
  const Rcpp::Shield<SEXP> values(Rf_coerceVector(value, TYPEOF(x)));
  const void* from = host_array(values).data;
  void* to = host_array(x).data;
  if (TYPEOF(x) == REALSXP) {
    write_cells(static_cast<double*>(to), static_cast<const double*>(from), single, *rows, *cols,
                height);
  } else {
    write_cells(static_cast<int*>(to), static_cast<const int*>(from), single, *rows, *cols, height);
  }
  return true;
}

bool is_position(SEXP subscript) {
  const bool numeric = TYPEOF(subscript) == INTSXP || TYPEOF(subscript) == REALSXP;
  return subscript == R_MissingArg || (numeric && is_plain_subscript(subscript));
}

// The method of a subclass may have kept the array before it called ours.
bool is_of_our_class(SEXP x) {
  SEXP classes = Rf_getAttrib(x, R_ClassSymbol);
  const std::string_view first = Rf_xlength(classes) > 0 ? CHAR(STRING_ELT(classes, 0)) : "";
  return first == "gpuVector" || first == "gpuMatrix" || first == "gpuArray";
}

}  // namespace

void note_part(const NodePtr& part) {
  auto& parts = heuristics().recent_parts;
  parts.at(heuristics().parts_noted++ % parts.size()) = part;
}

bool replace_in_place(SEXP x, SEXP subscripts, SEXP value) {
  const std::vector<SEXP> given = elements_of(subscripts);
  if (obstacle(x) != nullptr || obstacle(value) != nullptr || XLENGTH(value) == 0 ||
      !is_of_our_class(x) || !std::all_of(given.begin(), given.end(), is_position)) {
    return false;
  }
  if (!ALTREP(x)) return replace_on_the_host(x, subscripts, value);
  if (find_altrep(x) != x) return false;
  if (!node_slot(x)) return replace_on_the_host(x, subscripts, value);
  return Rf_isNull(host_copy(x)) && replace_on_device(x, subscripts, value);
}

}  // namespace gpufuse
