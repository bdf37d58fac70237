// A user's kernel, compiled for each device on which it is used.
#pragma once

#include "graph/node.h"
#include "user_kernels/launch_shape.h"
#include "user_kernels/rewrite.h"

namespace gpufuse::kernels {

// For one parameter: an array, or else a number.
struct Value {
  NodePtr array;
  double number = 0;
  bool disposable = false;  // the array may be overwritten
};

class CompiledKernel {
 public:
  CompiledKernel(const std::string& source, const std::string& name);

  const std::string& name() const { return kernel_.name; }
  const std::vector<Parameter>& parameters() const { return kernel_.parameters; }

  // Replaces the array of each output with the result. An empty `shape.global` is the first array's
  // length.
  void run(std::vector<Value>& values, LaunchShape shape) const;

 private:
  Rewritten kernel_;
  std::unique_ptr<Program> program_;
  Kernel* entry_ = nullptr;
  KernelLimits limits_;
};

class UserKernel {
 public:
  // The same source and name give the same object, which lasts as long as the process.
  static UserKernel& of(const std::string& source, const std::string& name);

  const CompiledKernel& on_current_device();

 private:
  std::string source_;
  std::string name_;
  std::map<const Context*, CompiledKernel> compiled_;
};

// Throws an error that says how to get a device, if there is none.
void require_device();

}  // namespace gpufuse::kernels
