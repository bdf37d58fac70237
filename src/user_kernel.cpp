// Exports: users' own kernels.
#include "bridge/kernel_call.h"
#include "gpufuse_types.h"
#include "user_kernels/diagnostics.h"

using namespace gpufuse;
using kernels::Parameter;
using Rcpp::Named;

// Compiles the kernel for the current device. An empty `name` chooses the only one.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_kernel(const std::string& source, const std::string& name) {
  const Rcpp::RObject handle(make_kernel_handle(source, name));
  const kernels::CompiledKernel& kernel = kernel_of(handle).on_current_device();
  std::vector<std::string> names;
  std::vector<std::string> declarations;
  std::vector<std::string> outputs;
  for (const Parameter& parameter : kernel.parameters()) {
    names.push_back(parameter.name);
    declarations.push_back(parameter.declaration);
    if (parameter.role == Parameter::output) outputs.push_back(parameter.name);
  }
  return Rcpp::List::create(Named("handle") = R_ExternalPtrProtected(handle),
                            Named("name") = kernel.name(), Named("arguments") = names,
                            Named("declarations") = declarations, Named("outputs") = outputs);
}

// The kernel's outputs: none as NULL, one as itself, several as a named list.
// [[Rcpp::export(rng = false)]]
SEXP cpp_call_kernel(SEXP handle, SEXP arguments, SEXP global, SEXP local) {
  const kernels::CompiledKernel& kernel = kernel_of(handle).on_current_device();
  const Rcpp::Shield<SEXP> results(call_kernel(kernel, arguments, global, local));
  std::vector<R_xlen_t> outputs;
  for (R_xlen_t i = 0; i < XLENGTH(results); ++i) {
    if (!Rf_isNull(VECTOR_ELT(results, i))) outputs.push_back(i);
  }
  if (outputs.size() <= 1) return outputs.empty() ? R_NilValue : VECTOR_ELT(results, outputs[0]);
  Rcpp::List named;
  for (const R_xlen_t i : outputs)
    named.push_back(VECTOR_ELT(results, i), kernel.parameters()[i].name);
  return named;
}

// For tests: the text that a backend would be given. It needs no device.
// [[Rcpp::export(rng = false)]]
std::string cpp_rewrite_kernel(const std::string& source, const std::string& backend,
                               const std::string& name = "") {
  DeviceInfo device;
  device.capabilities.dialect = backend == "cuda" ? Dialect::cuda : Dialect::opencl;
  device.fp64 = true;
  const std::string normal = kernels::normalise(source);
  return kernels::quoting(normal, [&] { return kernels::rewrite(normal, name, device).code; });
}

// For tests on machines where CUDA cannot be run.
// [[Rcpp::export(rng = false)]]
void cpp_check_kernel_for_cuda(const std::string& source, const std::string& name) {
  const std::string code = cpp_rewrite_kernel(source, "cuda", name);
  kernels::blaming(kernels::normalise(source), code, [&] { check_cuda_source(code); });
}
