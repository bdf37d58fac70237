// How kernels report warnings, and for which call from R. bridge/warnings.h raises them.
#pragma once

#include <memory>
#include <vector>

#include "memory/staging.h"

namespace gpufuse {

struct Node;

// The warnings of one call from R. Kernels may find them long after the call has returned.
struct WarningSource {
  Index serial = 0;  // in the order of the calls
  int found = 0;     // GF_WARN_* bits of inst/kernels/core/prelude.cl
  int raised = 0;
  // The call's nodes that may warn, until it returns.
  std::vector<std::weak_ptr<Node>> nodes;
  // An operand that should hold whole numbers, which the warning quotes.
  std::shared_ptr<Node> counts;
  // What the bridge has noted about the call. It is null until the call returns.
  std::shared_ptr<void> origin;
};
using WarningSourcePtr = std::shared_ptr<WarningSource>;

// That of the running call, or null while it has done nothing that may warn.
WarningSourcePtr& running_source();
// The same, which this makes if there is none.
const WarningSourcePtr& need_running_source();
// The sources in which a wait has found new bits.
std::vector<WarningSourcePtr>& sources_with_news();

// The words of device memory in which kernels set bits. Each step that may warn gets its own.
class WarningWords {
 public:
  // The words from `first` on, with the source of each. Nobody reads a word whose source is null.
  struct Block {
    int first;
    std::vector<WarningSourcePtr> sources;
    int end() const { return first + static_cast<int>(sources.size()); }
  };
  using BlockPtr = std::shared_ptr<const Block>;

  WarningWords(Device& device, Staging& staging);
  Memory memory() const { return memory_; }

  // The words are taken until the block is destroyed. This may wait, to free others.
  BlockPtr take(std::vector<WarningSourcePtr> sources);
  // Has the next wait read the block, and keeps it until then.
  void expect(const BlockPtr& block);
  // Word 0 is for a kernel's own warnings, which belong to the running call. Call this just before
  // the launch. It waits if the word has not been read since an earlier call used it.
  void expect_first_word();
  bool are_expected() const { return !expected_.empty(); }

  // Waits for the main queue, interruptibly, and reads the words that are expected.
  void wait();

 private:
  int first_free();

  Device& device_;
  Staging& staging_;
  Memory memory_;
  std::vector<std::weak_ptr<const Block>> taken_;  // in order of position
  std::vector<BlockPtr> expected_;
  std::weak_ptr<const Block> first_word_;
};

}  // namespace gpufuse
