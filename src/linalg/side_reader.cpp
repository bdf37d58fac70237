#include "linalg/side_reader.h"

#include "memory/transfer.h"

namespace gpufuse::linalg {

void SideReader::expect(const Matrix& matrix) {
  matrix_ = matrix;
  ready_ = context().queue().mark();
}

std::vector<double> SideReader::read() {
  if (matrix_.buffer->spilled()) return to_host(matrix_).values;
  if (!queue_) queue_ = context().device().make_queue();
  const Index length = matrix_.rows * matrix_.cols;
  std::vector<double> raw(length);
  std::vector<double> values(length);
  const HostArray arrived{raw.data(), matrix_.type, length};
  ready_->wait(Wait::interruptibly);
  queue_->download(raw.data(), matrix_.buffer->memory(), matrix_.offset * size_of(matrix_.type),
                   arrived.bytes());
  queue_->wait();
  stats().bytes_downloaded += static_cast<Index>(arrived.bytes());
  convert(arrived, {values.data(), Type::float64, length});
  return values;
}

}  // namespace gpufuse::linalg
