#include "memory/warnings.h"

#include <algorithm>
#include <utility>

namespace gpufuse {

constexpr int kCount = Staging::kStatusWords;

// Sources hold R's objects, so they must not be destroyed after R has shut down.
WarningSourcePtr& running_source() {
  static auto& source = *new WarningSourcePtr;
  return source;
}

std::vector<WarningSourcePtr>& sources_with_news() {
  static auto& sources = *new std::vector<WarningSourcePtr>;
  return sources;
}

const WarningSourcePtr& need_running_source() {
  static Index made = 0;
  WarningSourcePtr& source = running_source();
  if (!source) {
    source = std::make_shared<WarningSource>();
    source->serial = ++made;
  }
  return source;
}

WarningWords::WarningWords(Device& device, Staging& staging)
    : device_(device), staging_(staging), memory_(device.allocate(kCount * sizeof(int))) {
  device.queue().fill(memory_, 0, kCount * sizeof(int), 0);
}

int WarningWords::first_free() {
  while (!taken_.empty() && taken_.back().expired()) taken_.pop_back();
  return taken_.empty() ? 1 : taken_.back().lock()->end();
}

WarningWords::BlockPtr WarningWords::take(std::vector<WarningSourcePtr> sources) {
  // The rest is room for blocks that are in use during the wait.
  if (first_free() > kCount / 4) wait();
  BlockPtr block = std::make_shared<Block>(Block{first_free(), std::move(sources)});
  if (block->end() > kCount) throw Declined("too many operations may warn");
  taken_.push_back(block);
  expected_.push_back(block);
  return block;
}

void WarningWords::expect(const BlockPtr& block) {
  if (expected_.empty() || expected_.back() != block) expected_.push_back(block);
}

void WarningWords::expect_first_word() {
  if (const BlockPtr unread = first_word_.lock()) {
    if (unread->sources[0] == running_source()) return;
    wait();
  }
  expected_.push_back(std::make_shared<Block>(Block{0, {need_running_source()}}));
  first_word_ = expected_.back();
}

void WarningWords::wait() {
  Queue& queue = device_.queue();
  int count = 0;
  for (const BlockPtr& block : expected_) count = std::max(count, block->end());
  if (count == 0) return queue.finish(Wait::interruptibly);

  int* words = staging_.status_words();
  queue.download(words, memory_, 0, count * sizeof(int));
  queue.finish(Wait::interruptibly);
  for (const BlockPtr& block : std::exchange(expected_, {})) {
    for (int word = block->first; word < std::min(block->end(), count); ++word) {
      const WarningSourcePtr& source = block->sources[word - block->first];
      if (!source || (words[word] & ~source->found) == 0) continue;
      source->found |= words[word];
      sources_with_news().push_back(source);
    }
  }
  if (std::any_of(words, words + count, [](int bits) { return bits != 0; })) {
    queue.fill(memory_, 0, count * sizeof(int), 0);
  }
}

}  // namespace gpufuse
