// R's options, and the rest of what memory/host.h asks of R.
#pragma once

namespace gpufuse {

// Work on fewer elements runs in base R. At least 1.
double min_length();
// The turns of loops after which a call of a compiled function is stopped.
int max_steps();

// R turns its collector off inside an ALTREP callback, so the pool must do without it there.
class InsideCallback {
 public:
  InsideCallback() { ++depth_; }
  ~InsideCallback() { --depth_; }
  InsideCallback(const InsideCallback&) = delete;
  InsideCallback& operator=(const InsideCallback&) = delete;
  static bool active() { return depth_ > 0; }

 private:
  inline static int depth_ = 0;
};

}  // namespace gpufuse
