// What a piece of R code uses from outside itself, as far as its syntax shows.
#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <vector>

#include "bridge/edge.h"

namespace gpufuse::turns {

// A set of symbols. These are short, so a search is quicker than a tree.
class Symbols {
 public:
  Symbols() = default;
  Symbols(std::initializer_list<const char*> names) {
    for (const char* name : names) all_.push_back(Rf_install(name));
  }

  bool has(SEXP symbol) const { return std::find(begin(), end(), symbol) != end(); }
  void add(SEXP symbol) {
    if (!has(symbol)) all_.push_back(symbol);
  }
  void keep_only(const Symbols& other) {
    const auto is_absent = [&](SEXP symbol) { return !other.has(symbol); };
    all_.erase(std::remove_if(all_.begin(), all_.end(), is_absent), all_.end());
  }
  std::vector<SEXP>::const_iterator begin() const { return all_.begin(); }
  std::vector<SEXP>::const_iterator end() const { return all_.end(); }

 private:
  std::vector<SEXP> all_;
};

struct Use {
  enum class How {
    // As a function, before the code has surely assigned the name.
    called,
    // As a function, after it has. R still looks outside if that variable holds no function.
    called_local,
    read,
    // As a direct argument of a function such as sapply(), which may call it.
    handed,
    // As a string, which may name a function.
    quoted
  };

  SEXP name;  // a symbol, or the call package::name
  How how;
  // Whether the use lies in a loop that could be compiled by itself.
  bool in_loop;
};

struct Usage {
  std::vector<Use> uses;
  // The variables that the code assigns, whole or in part; those that it assigns whole somewhere;
  // and those that it does on every path to its end or to a `next`.
  Symbols assigned;
  Symbols replaced;
  Symbols always_assigned;
  // All that it or a function inside it assigns.
  Symbols local;
  // Whether it may call a function that it does not name.
  bool is_indirect = false;
  bool has_next = false;
  // A function that acts on the code's own frame or loop, such as return(). Otherwise null.
  SEXP frame_function = nullptr;
  // The variable of a `<<-` that reaches outside the code. Otherwise null.
  SEXP assigned_outside = nullptr;
  // Then `uses` is incomplete.
  bool is_too_large = false;
};

// `parameters` is a pairlist with their defaults.
std::shared_ptr<const Usage> usage_of(SEXP parameters, SEXP body);
std::shared_ptr<const Usage> usage_of(SEXP closure);

bool is_assignment(SEXP code);
// The variable that a target such as `names(x)[2]` changes, or null.
SEXP variable_of(SEXP target);
// The symbol for an element of a character vector. Null if that cannot be a function's name.
SEXP symbol_for(SEXP word);
const char* name_of(SEXP symbol);

// Facts about code, by its address. An entry keeps the code alive, so that no other can come to
// have that address.
template <typename Facts>
class CodeCache {
 public:
  template <typename Find>
  std::shared_ptr<const Facts> get(SEXP first, SEXP second, Find find) {
    const auto known = entries_.find({first, second});
    if (known != entries_.end()) return {known->second, &known->second->facts};
    const auto entry = std::make_shared<Entry>(Entry{first, second, find()});
    if (entries_.size() >= kMostEntries) entries_.clear();
    entries_[{first, second}] = entry;
    return {entry, &entry->facts};
  }

 private:
  static constexpr std::size_t kMostEntries = 2048;
  struct Entry {
    Rcpp::RObject first;
    Rcpp::RObject second;
    Facts facts;
  };
  std::map<std::pair<SEXP, SEXP>, std::shared_ptr<Entry>> entries_;
};

}  // namespace gpufuse::turns
