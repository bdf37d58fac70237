#include "evolve/workspace.h"

#include <cmath>
#include <numeric>

#include "algorithms/sort/sort.h"
#include "memory/host.h"
#include "memory/trace.h"
#include "schedule/evaluate.h"

namespace gpufuse::evolve {
namespace {

template <typename T>
T* elements(const Array& array) {
  return reinterpret_cast<T*>(array.bytes->data());
}

// Missing values come last.
bool comes_before(double a, double b, bool decreasing) {
  return (decreasing ? a > b : a < b) || (std::isnan(b) && !std::isnan(a));
}

Array evaluated(const NodePtr& node) { return {node->type, node->length, evaluate(node)}; }

}  // namespace

void add_argument(Arguments& arguments, const Array& array) {
  if (!array.bytes) return gpufuse::add_argument(arguments, array.buffer);
  arguments.add(static_cast<Memory>(reinterpret_cast<std::uintptr_t>(array.bytes->data())));
}

void add_argument(Arguments& arguments, const Number& number) {
  number.type == Type::float64 ? arguments.add(number.value)
                               : arguments.add(static_cast<float>(number.value));
}

void Workspace::check_device() const {
  if (on_device() && &context() != home_) {
    throw Error("device", "the device was changed during the search.");
  }
}

Array Workspace::make(Type type, Index length) const {
  return on_device() ? Array{type, length, allocate(type, length)} : zeros(type, length);
}

Array Workspace::zeros(Type type, Index length) const {
  if (on_device()) return {type, length, allocate_zeros(type, length)};
  return {type, length, nullptr, std::make_shared<std::vector<char>>(length * size_of(type))};
}

Array Workspace::copy_of(const HostArray& values, Type type) const {
  if (values.length == 0) return {type};
  if (on_device()) return {type, values.length, upload(values, type)};
  Array array = make(type, values.length);
  convert(values, {array.bytes->data(), type, values.length});
  return array;
}

Array Workspace::copy_of(const std::vector<double>& values, Type type) const {
  const auto length = static_cast<Index>(values.size());
  if (is_floating(type)) {
    return copy_of({const_cast<double*>(values.data()), Type::float64, length}, type);
  }
  std::vector<int> whole(values.begin(), values.end());
  return copy_of({whole.data(), type, length}, type);
}

void Workspace::write(const Array& to, Index first, const Array& from, Index start,
                      Index count) const {
  if (first < 0 || first + count > to.length || from.type != to.type) {
    throw Error("shape", "the values do not fit the search.");
  }
  if (count == 0) return;
  const std::size_t size = size_of(to.type);
  if (on_device()) {
    context().queue().copy(to.buffer->memory(), first * size, from.buffer->memory(), start * size,
                           count * size);
  } else {
    std::copy_n(elements<char>(from) + start * size, count * size,
                elements<char>(to) + first * size);
  }
}

void Workspace::read(const Array& from, Index first, const HostArray& to) const {
  if (from.buffer) return download(*from.buffer, from.type, first, to);
  convert({elements<char>(from) + first * size_of(from.type), from.type, to.length}, to);
}

std::vector<Array> Workspace::fetch(const std::vector<Array>& arrays) const {
  const auto bytes_of = [](const Array& array) { return array.length * size_of(array.type); };
  std::size_t total = 0;
  for (const Array& array : arrays) total += bytes_of(array);
  const bool together = on_device() && total <= Staging::kSmallBytes;
  const char* next = nullptr;
  if (together) {
    const Span span(Activity::transfer, "download");
    std::vector<Memory> sources;
    sources.reserve(arrays.size());
    for (const Array& array : arrays) sources.push_back(array.buffer->memory());
    char* pinned = static_cast<char*>(context().staging().small_area(total));
    next = pinned;
    for (std::size_t k = 0; k < arrays.size(); pinned += bytes_of(arrays[k++])) {
      context().queue().download(pinned, sources[k], 0, bytes_of(arrays[k]));
    }
    context().wait();
    stats().bytes_downloaded += static_cast<Index>(total);
  }
  std::vector<Array> copies;
  for (const Array& array : arrays) {
    std::vector<char> bytes(bytes_of(array));
    if (together) {
      std::copy_n(next, bytes.size(), bytes.data());
      next += bytes.size();
    } else {
      read(array, 0, {bytes.data(), array.type, array.length});
    }
    copies.push_back(
        {array.type, array.length, nullptr, std::make_shared<std::vector<char>>(std::move(bytes))});
  }
  return copies;
}

std::vector<double> Workspace::read_reals(const Array& from, Index first, Index count) const {
  std::vector<double> values(count);
  read(from, first, {values.data(), Type::float64, count});
  return values;
}

Array Workspace::sorted(const Array& values, Index rows) const {
  if (on_device()) return evaluated(sort(values.node(), rows));
  Array result = copy_of({values.bytes->data(), values.type, values.length}, values.type);
  for (Index first = 0; first < values.length; first += rows) {
    double* column = elements<double>(result) + first;
    std::sort(column, column + rows, [](double a, double b) { return comes_before(a, b, false); });
  }
  return result;
}

Array Workspace::order(const std::vector<OrderKey>& keys, Index rows) const {
  if (on_device()) {
    std::vector<SortKey> nodes;
    nodes.reserve(keys.size());
    for (const OrderKey& key : keys) nodes.push_back({key.values.node(), key.decreasing});
    return evaluated(gpufuse::order(nodes, rows));
  }
  Array result = make(Type::index, keys[0].values.length);
  auto* places = elements<Index>(result);
  std::iota(places, places + result.length, 0);
  for (Index first = 0; first < result.length; first += rows) {
    std::stable_sort(places + first, places + first + rows, [&](Index a, Index b) {
      for (const OrderKey& key : keys) {
        const double* values = elements<double>(key.values);
        if (comes_before(values[a], values[b], key.decreasing)) return true;
        if (comes_before(values[b], values[a], key.decreasing)) return false;
      }
      return false;
    });
  }
  return result;
}

void Kernels::launch(const char* name, const Grid& grid, const Arguments& arguments) const {
  if (program_ != nullptr) {
    return gpufuse::launch(context().queue(), program_->kernel(name), grid, arguments);
  }
  if (grid.work > 0) host::check_interrupt();
  host_->at(name)(macros_, static_cast<Index>(grid.groups[0]), arguments);
}

}  // namespace gpufuse::evolve
