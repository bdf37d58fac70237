// A lazy expression, ready to be compiled into any kernel that consumes it.
#pragma once

#include <string>
#include <vector>

#include "codegen/emitter.h"
#include "codegen/program.h"
#include "schedule/policy.h"

namespace gpufuse {

// With `rows` 0, picks the number of rows that spares the most index arithmetic.
Emitter emit(const std::vector<NodePtr>& roots, Index rows);

class Fusion {
 public:
  Fusion(Emitter expression, const std::vector<NodePtr>& roots);

  const Emitter& expression() const { return emitter_; }
  Index rows() const { return emitter_.rows(); }
  Index cols() const { return emitter_.cols(); }

  // Compiles the expression followed by `kernels`: source whose kernels start with GF_PARAMS.
  Program& compile(const std::string& kernels);
  // GF_PARAMS, once compile() has run.
  const Arguments& arguments() const { return arguments_; }
  // Follows a launch with those that has computed every element. launch() calls it.
  void note_launch();
  // For a kernel that reports to `gf_warnings` itself.
  void expect_own_warnings() { warns_itself_ = true; }

  template <typename... Values>
  void launch(Program& program, const char* name, const Grid& grid, const Values&... values) {
    Arguments all = arguments_;
    (add_argument(all, values), ...);
    if (warns_itself_) context().warnings().expect_first_word();
    gpufuse::launch(context().queue(), program.kernel(name), grid, all);
    note_launch();
  }

 private:
  Emitter emitter_;
  Arguments arguments_;
  BufferPtr hoisted_;
  // These two are empty unless the expression may warn.
  WarningWords::BlockPtr words_;
  std::vector<NodePtr> roots_;
  bool warns_itself_ = false;
};

// Plans the kernel that computes `roots`. They have one positive length, which `rows` divides;
// rows = length makes `col` always 0. This stores the parts of the graph that policy.h picks.
Fusion fuse(const std::vector<NodePtr>& roots, Index rows = 0, Purpose purpose = Purpose::consume);

// How many elements a work-item should fetch before it computes any, to keep memory busy.
int unroll_for(const Emitter& expression);

// The least b with 2^b >= n.
int bits_to_cover(Index n);

}  // namespace gpufuse
