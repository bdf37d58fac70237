// Turns lazy nodes into device functions. inst/kernels/fused.cl describes the generated names.
#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "graph/node.h"

namespace gpufuse {

class Emitter {
 public:
  // The roots have rows * cols elements each.
  Emitter(const std::vector<NodePtr>& roots, Index rows, Index cols);

  // False if the arguments outgrew what OpenCL guarantees; the rest is then incomplete.
  bool fits() const;
  std::string source() const;
  // GF_PARAMS. With a prologue, the last one is still to add: a buffer of hoisted() reals.
  const Arguments& arguments() const { return arguments_; }
  int hoisted() const { return hoisted_; }
  bool may_warn() const;

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  // A number of rows that would spare a division per element, or 0.
  Index better_rows() const { return better_rows_; }
  int cost() const { return cost_; }
  int loads() const { return loads_; }
  // Whether neighbouring columns, not rows, read neighbouring memory somewhere.
  bool transposes() const { return transposes_; }

 private:
  using PlaceKey = std::tuple<Index, Index, Index, std::string>;

  // Where a node is read: along a walk, or at the position in the variable `computed`.
  struct Place {
    Walk walk;
    std::string computed;
    PlaceKey key() const { return {walk.offset, walk.row_step, walk.col_step, computed}; }
    bool uniform() const { return computed.empty() && walk.row_step == 0 && walk.col_step == 0; }
  };

  // `uniform` values are the same for every element.
  struct Value {
    std::string name;
    Type type;
    bool uniform;
  };

  Value emit(const Node& node, const Place& place);
  Value emit_new(const Node& node, const Place& place);
  Value load(const Node& node, const Place& place);
  Value constant(const Node& node);
  Value apply(const Node& node, const Place& place);
  Value gather(const Node& node, const Place& place);
  Place through(const View& view, const Place& place);
  std::string position(const Place& place);

  template <typename T>
  std::string parameter(const std::string& type, T value);
  std::string fetched(const std::string& type, const std::string& code);
  Value assign(Type type, const std::string& code, bool uniform, int cost = 0,
               const std::string& if_nan = "");

  Index rows_;
  Index cols_;
  Walk root_walk_;

  std::unordered_multimap<const Node*, std::pair<PlaceKey, Value>> values_;
  std::map<PlaceKey, std::string> positions_;
  std::map<const Buffer*, std::string> pointers_;
  std::vector<BufferPtr> buffers_;
  std::set<std::string> files_;

  Arguments arguments_;
  std::string parameters_;
  std::string parameter_names_;
  std::string input_fields_;
  std::string fetch_;
  std::string compute_;
  std::string prologue_;
  std::string value_types_;
  std::string value_fields_;
  int variables_ = 0;
  int fields_ = 0;
  int hoisted_ = 0;

  Index better_rows_ = 0;
  int cost_ = 0;
  int loads_ = 0;
  bool transposes_ = false;
};

}  // namespace gpufuse
