// Exports: nearest neighbours and k-means.
#include "algorithms/geometry/kmeans.h"
#include "algorithms/geometry/neighbours.h"
#include "gpufuse_types.h"

using namespace gpufuse;

// `queries` may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_neighbours(const NodePtr& data, SEXP queries, int cols, int k) {
  const Neighbours found =
      nearest_neighbours(data, Rf_isNull(queries) ? nullptr : node_of(queries), cols, k);
  Rcpp::List result = Rcpp::List::create(Rcpp::Named("rows"), Rcpp::Named("squares"));
  result[0] = make_array(found.rows);
  result[1] = make_array(found.squares);
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_neighbours_on_host(const Rcpp::NumericMatrix& data,
                                  const Rcpp::NumericMatrix& queries, int k, bool skips_self) {
  Rcpp::IntegerVector rows(Index{queries.nrow()} * k);
  Rcpp::NumericVector squares(rows.size());
  nearest_neighbours_on_host({data.begin(), data.nrow()}, {queries.begin(), queries.nrow()},
                             data.ncol(), k, skips_self, rows.begin(), squares.begin());
  return Rcpp::List::create(Rcpp::Named("rows") = rows, Rcpp::Named("squares") = squares);
}

// [[Rcpp::export(rng = false)]]
std::vector<std::vector<int>> cpp_contenders(const NodePtr& data, const NodePtr& queries, int cols,
                                             int k, double margin) {
  return contenders(data, queries, cols, k, margin);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_kmeans(const NodePtr& x, int cols, const std::vector<double>& centres,
                      Index most_passes, bool transfers) {
  const Clustering found = (transfers ? hartigan : lloyd)(x, cols, centres, most_passes);
  const Rcpp::Shield<SEXP> clusters(make_array(found.clusters));
  return Rcpp::List::create(
      Rcpp::Named("clusters") = static_cast<SEXP>(clusters), Rcpp::Named("centres") = found.centres,
      Rcpp::Named("sizes") = found.sizes, Rcpp::Named("within") = found.within,
      Rcpp::Named("passes") = static_cast<double>(found.passes));
}
