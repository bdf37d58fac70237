// A CUDA pointer may point anywhere, while an OpenCL 1.2 pointer names its memory. Pointers that
// are assigned or passed to each other form a set, which takes the space of the array it reaches.
// The OpenCL compiler checks the outcome, so a wrong guess is an error and never a wrong result.
#include <algorithm>

#include "user_kernels/rewrite.h"

namespace gpufuse::kernels {
namespace {

// The first sets are the address spaces. The set of the `*` at position i has the number i +
// kSpaces.
enum Space : std::size_t { kGlobal, kLocal, kConstant, kPrivate, kSpaces };
constexpr const char* kQualifiers[] = {"__global", "__local", "__constant", "__private"};
constexpr const char* kMemories[] = {"global", "shared", "constant", "private"};

struct Variable {
  std::size_t set;
  int rank;  // the subscripts that it takes to reach a value
};

class Inference {
 public:
  explicit Inference(Outline& source) : t(source), parents_(source.tokens().size() + kSpaces) {
    for (std::size_t i = 0; i < parents_.size(); ++i) parents_[i] = i;
  }

  void run() {
    for (const Declaration& declaration : t.declarations()) {
      if (!declaration.needed || declaration.parameters == 0) continue;
      // A prototype shares the sets of its definition.
      const auto [entry, first] = functions_.emplace(t.name(declaration), &declaration);
      if (first) continue;
      const std::vector<std::size_t> own = stars_of(declaration);
      const std::vector<std::size_t> others = stars_of(*entry->second);
      for (std::size_t i = 0; i < std::min(own.size(), others.size()); ++i) {
        if (own[i] != 0 && others[i] != 0) unite(own[i], own[i] + kSpaces, others[i] + kSpaces);
      }
    }
    for (const Declaration& declaration : t.declarations()) {
      if (declaration.needed) walk(declaration);
    }
    for (const std::size_t star : stars_) {
      const std::size_t space = root(star + kSpaces);
      if (space >= kSpaces) refuse_pointer(star, "nothing shows which memory it points to");
      t.insert_before(t[star].is("[") ? star - 1 : star, kQualifiers[space]);
    }
  }

 private:
  [[noreturn]] void refuse_pointer(std::size_t at, const std::string& reason) const {
    refuse(
        t[at], "OpenCL needs the address space of a pointer here, and ", reason,
        ".\nIndex the array itself, as in `x[offset + i]`; give each kind of memory a function of "
        "its own; or write OpenCL C, where a pointer names it: `__global float* p`.");
  }

  std::size_t root(std::size_t set) {
    while (parents_[set] != set) set = parents_[set] = parents_[parents_[set]];
    return set;
  }

  void unite(std::size_t at, std::size_t a, std::optional<std::size_t> b) {
    if (!b) return;
    const std::size_t low = std::min(root(a), root(*b));
    const std::size_t high = std::max(root(a), root(*b));
    if (low != high && high < kSpaces) {
      refuse_pointer(
          at, text("it points to both ", kMemories[low], " and ", kMemories[high], " memory"));
    }
    parents_[high] = low;
  }

  // The `*` or `[` of the result and of each parameter; 0 where one is not a pointer.
  std::vector<std::size_t> stars_of(const Declaration& function) const {
    std::vector<Span> parts = t.split_at_commas(t.inside(function.parameters));
    parts.insert(parts.begin(), {function.span.begin, function.parameters});
    std::vector<std::size_t> stars;
    for (const Span& part : parts) {
      const std::size_t star = t.find(part, "* [");
      stars.push_back(star < part.end ? star : 0);
    }
    return stars;
  }

  // Where the expression that starts at `i` points: its first operand that is an address.
  std::optional<std::size_t> target(std::size_t i, std::size_t end) {
    bool address = false;
    std::optional<std::size_t> member;  // of a struct, which is an address if it is an array
    for (end = std::min(end, i + kMaxNesting); i < end; ++i) {
      const Token& token = t[i];
      if (token.is("[")) i = t.partner(i);
      if (token.is("&")) address = true;
      if (token.text[0] == '"') return kConstant;
      if (token.kind != Token::word || t.is_type(i) || t[i - 1].is_any(". ->")) continue;
      if (const auto function = functions_.find(token.text);
          function != functions_.end() && t[i + 1].is("(")) {
        if (const std::size_t star = stars_of(*function->second)[0]) return star + kSpaces;
        i = t.partner(i + 1);
        continue;
      }
      const auto found = variables_.find(token.text);
      if (found == variables_.end()) {
        if (address) return kPrivate;
        continue;
      }
      int rank = found->second.rank;
      std::size_t next = i + 1;
      for (; t[next].is("["); next = t.partner(next) + 1) --rank;
      if (address || rank > 0) return found->second.set;
      if (t[next].is(".")) member = found->second.set;
    }
    return member;
  }

  // Reads the declarators after the type that ends at `last`.
  void declare(const Declaration& owner, std::size_t last) {
    const bool in_head = owner.parameters != 0 && (owner.body == 0 || last < owner.body);
    std::size_t space = owner.parameters == 0 ? kConstant : kPrivate;
    std::size_t begin = last + 1;
    while (t[begin - 1].kind == Token::word) {
      if (t[--begin].is("__shared__")) space = kLocal;
    }
    const std::size_t end = t.find({last, owner.span.end}, in_head ? ", (" : ";");
    const std::vector<Span> parts = t.split_at_commas({last + 1, end});
    // Declarators share their type's qualifier, so where there are pointers each gets its own type.
    const bool separate =
        t[begin - 1].is_any("; { }") && space != kLocal &&
        std::any_of(parts.begin(), parts.end(), [&](Span part) { return t[part.begin].is("*"); });
    std::size_t first_star = 0;
    for (const Span& part : parts) {
      if (separate && part.begin > last + 1) {
        t[part.begin - 1].output = "; " + t.output({begin, last + 1});
        first_star = 0;
      }
      const std::size_t equals = t.find(part, "=");
      const std::size_t name = t.find({part.begin, equals}, "[") - 1;
      int rank = 0;
      for (std::size_t i = name + 1; t[i].is("["); i = t.partner(i) + 1) ++rank;
      const std::size_t star = t[part.begin].is("*") ? part.begin
                               : in_head && rank > 0 ? name + 1
                                                     : 0;
      if (star == 0) {
        variables_[t[name].text] = {space, rank};
        continue;
      }
      if (t[star].is("*") && (t[star + 1].is("*") || rank > 0))
        refuse_pointer(star, "it holds other pointers");
      if (first_star == 0) stars_.push_back(first_star = star);
      const std::size_t set = first_star + kSpaces;
      if (in_head && &owner == &t.kernel()) unite(star, set, kGlobal);
      unite(star, set, target(equals + 1, part.end));
      if (t[name].kind == Token::word) variables_[t[name].text] = {set, std::max(rank, 1)};
    }
  }

  void walk(const Declaration& owner) {
    const std::map<std::string, Variable> outer =
        owner.parameters != 0 ? variables_ : decltype(outer)();
    t.charge(16 * outer.size());
    const std::size_t end = owner.span.end;
    for (std::size_t i = owner.span.begin; i < end; ++i) {
      const Token& token = t[i];
      const bool ends_type =
          t.is_pointer_star(i + 1) || (t.is_type(i) && t[i + 1].kind == Token::word &&
                                       !t.is_type(i + 1) && !t[i + 1].is_any("const volatile"));
      if (ends_type && t[i + 1].is("*") && t[i + 2].is_any(") >") && owner.has_in_body(i)) {
        stars_.push_back(i + 1);
        unite(i, i + 1 + kSpaces, target(i + 3, t.find({i + 3, end}, ", ;")));
      } else if (ends_type) {
        if (!owner.is_type || t[i + 1].is("*")) declare(owner, i);
      } else if (token.is("return") && owner.body != 0 && stars_of(owner)[0] != 0) {
        unite(i, stars_of(owner)[0] + kSpaces, target(i + 1, t.find({i, end}, ";")));
      } else if (const auto called = functions_.find(token.text);
                 called != functions_.end() && t[i + 1].is("(") && owner.has_in_body(i)) {
        const std::vector<std::size_t> stars = stars_of(*called->second);
        const std::vector<Span> arguments = t.split_at_commas(t.inside(i + 1));
        for (std::size_t k = 0; k < arguments.size() && k + 1 < stars.size(); ++k) {
          if (stars[k + 1] != 0)
            unite(i, stars[k + 1] + kSpaces, target(arguments[k].begin, arguments[k].end));
        }
      } else if (const auto assigned = variables_.find(token.text);
                 assigned != variables_.end() && assigned->second.set >= kSpaces &&
                 t[i + 1].is("=") && !t[i - 1].is_any("* . ->")) {
        unite(i, assigned->second.set, target(i + 2, t.find({i, end}, ", ;")));
      }
    }
    if (owner.parameters != 0) variables_ = outer;
  }

  Outline& t;
  std::vector<std::size_t> parents_;
  std::vector<std::size_t> stars_;  // those that need a qualifier
  std::map<std::string, const Declaration*> functions_;
  std::map<std::string, Variable> variables_;
};

}  // namespace

void add_address_spaces(Outline& source) { Inference(source).run(); }

}  // namespace gpufuse::kernels
