#include "bridge/results.h"

#include <cmath>

#include "bridge/altrep.h"
#include "bridge/array.h"
#include "memory/host.h"

namespace gpufuse {
namespace {

using translate::Labels;
using translate::Layout;
using translate::Result;
using Kind = translate::Value::Kind;

constexpr Index kCallsBetweenInterrupts = 1 << 16;

SEXP names_of(const Labels& labels) {
  return labels.known ? strings_of(*labels.known) : R_NilValue;
}

SEXP dimnames_of(const Layout& layout) {
  if (!layout.row_names.known && !layout.col_names.known) return R_NilValue;
  const Rcpp::Shield<SEXP> both(Rf_allocVector(VECSXP, 2));
  SET_VECTOR_ELT(both, 0, names_of(layout.row_names));
  SET_VECTOR_ELT(both, 1, names_of(layout.col_names));
  return both;
}

SEXP dim_of(Index rows, Index cols) {
  SEXP dim = Rf_allocVector(INTSXP, 2);
  INTEGER(dim)[0] = static_cast<int>(rows);
  INTEGER(dim)[1] = static_cast<int>(cols);
  return dim;
}

// Reads the rows that translate/result.h describes. All the values that it makes share their
// labels.
class Unpacker {
 public:
  explicit Unpacker(const Result& result)
      : result_(result),
        names_(names_of(result.layout.names)),
        dimnames_(dimnames_of(result.layout)) {
    for (const Result& part : result.parts) parts_.emplace_back(part);
  }

  SEXP read(const double*& next) const {
    if (result_.kind == Kind::null) return R_NilValue;
    if (result_.kind == Kind::numbers) return read_numbers(next);
    const auto count = static_cast<Index>(parts_.size());
    const Rcpp::Shield<SEXP> value(result_.kind == Kind::list ? Rf_allocVector(VECSXP, count)
                                                              : strings_of(result_.strings));
    for (Index i = 0; i < count; ++i) SET_VECTOR_ELT(value, i, parts_[i].read(next));
    Rf_setAttrib(value, R_NamesSymbol, names_);
    return value;
  }

 private:
  SEXP read_numbers(const double*& next) const {
    const auto whole = [&] { return static_cast<Index>(*next++); };
    const Type type = result_.type_varies ? static_cast<Type>(whole()) : result_.type;
    const Index length = result_.length.known < 0 ? whole() : result_.length.known;
    const bool maybe_matrix = result_.layout.is_matrix != "0";
    const bool is_matrix = maybe_matrix && whole() != 0;
    const Index rows = maybe_matrix ? whole() : 0;
    const Index cols = maybe_matrix ? whole() : 0;

    const Rcpp::Shield<SEXP> value(allocate_vector(type, length));
    if (type == Type::float64) {
      std::copy_n(next, length, REAL(value));
    } else {
      std::transform(next, next + length, type == Type::logical ? LOGICAL(value) : INTEGER(value),
                     [](double x) { return std::isnan(x) ? NA_INTEGER : static_cast<int>(x); });
    }
    next += length;
    if (is_matrix) Rf_setAttrib(value, R_DimSymbol, Rcpp::Shield<SEXP>(dim_of(rows, cols)));
    Rf_setAttrib(value, is_matrix ? R_DimNamesSymbol : R_NamesSymbol,
                 is_matrix ? dimnames_ : names_);
    return value;
  }

  const Result& result_;
  Rcpp::RObject names_;
  Rcpp::RObject dimnames_;
  std::vector<Unpacker> parts_;
};

}  // namespace

SEXP strings_of(const std::vector<std::string>& strings) {
  const Rcpp::Shield<SEXP> result(Rf_allocVector(STRSXP, strings.size()));
  for (std::size_t i = 0; i < strings.size(); ++i) {
    SET_STRING_ELT(result, i, Rf_mkCharCE(strings[i].c_str(), CE_UTF8));
  }
  return result;
}

SEXP attributes_of(const translate::Results& results) {
  const Layout& layout = results.result.layout;
  const bool is_matrix = !results.dim.empty();
  const Rcpp::Shield<SEXP> labels(is_matrix ? dimnames_of(layout) : names_of(layout.names));
  std::vector<const char*> fields;
  if (is_matrix) fields.push_back("dim");
  if (!Rf_isNull(labels)) fields.push_back(is_matrix ? "dimnames" : "names");
  if (fields.empty()) return R_NilValue;
  fields.push_back("");
  const Rcpp::Shield<SEXP> attributes(Rf_mkNamed(VECSXP, fields.data()));
  if (is_matrix) SET_VECTOR_ELT(attributes, 0, dim_of(results.dim[0], results.dim[1]));
  if (!Rf_isNull(labels)) SET_VECTOR_ELT(attributes, XLENGTH(attributes) - 1, labels);
  return attributes;
}

SEXP unpacked(const translate::Results& results) {
  Index count = 0;
  for (const translate::Rows& rows : results.rows) count += rows.count;
  const Rcpp::Shield<SEXP> items(unwinding([&] { return Rf_allocVector(VECSXP, count); }));
  const Unpacker unpacker(results.result);
  auto failed = results.failed.begin();
  Index item = 0;
  for (const translate::Rows& rows : results.rows) {
    const Rcpp::Shield<SEXP> values(download_vector(rows.values));
    for (Index i = 0; i < rows.count; ++i, ++item) {
      if (item % kCallsBetweenInterrupts == 0) host::check_interrupt();
      if (failed != results.failed.end() && failed->first == item) {
        ++failed;
        continue;
      }
      const double* next = REAL(values) + i * rows.width;
      SET_VECTOR_ELT(items, item, unpacker.read(next));
    }
  }
  return items;
}

}  // namespace gpufuse
