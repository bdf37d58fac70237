// What a user's kernel takes, and what it assumes about its work-groups.
#pragma once

#include "memory/type.h"
#include "user_kernels/outline.h"

namespace gpufuse::kernels {

// One of C's arithmetic types.
struct Element {
  const char* name;    // in messages
  const char* c_name;  // in the package's own kernels
  std::size_t size;
  Type type;  // of the R array that holds its values
  // The range of an integer type, as doubles: `low <= value < limit`.
  double low;
  double limit;

  bool is_integer() const { return limit > 0; }
  // Whether arrays of `type` have this very layout.
  bool is_native() const { return !is_integer() || (type == Type::integer && size == 4); }
};

struct Parameter {
  enum Role {
    scalar,
    input,   // a pointer to const
    output,  // any other pointer to global memory
    local    // the argument counts its elements
  };

  std::string name;
  std::string declaration;
  Role role = scalar;
  const Element* element = nullptr;
  int lanes = 1;
  bool in_constant_memory = false;
  // For an input: whether the source might write to it all the same, as through a cast.
  bool may_be_written = false;
  // Empty for `.shared`, which stands for CUDA's `extern __shared__` arrays.
  Span span;
  std::size_t name_position = 0;

  bool is_array() const { return role == input || role == output; }
};

using Extents = std::array<Index, 3>;

struct GroupUse {
  enum Indexing { any, one_group, one_item_each };

  // Whether the launch may be rounded up to whole work-groups without the kernel noticing. It then
  // takes the true size as three further arguments, and work-items beyond that return at once.
  bool paddable = false;
  // A kernel that reads only its index in the group implies one group. One that reads only its
  // group's index implies groups of one work-item.
  Indexing indexing = any;
  bool uses_local_memory = false;
  Index shortest_local_array = 0;  // in elements; 0 if there is none
  std::optional<Extents> required_shape;
  // Where the kernel's own body asks for the size of the launch.
  std::vector<Span> size_queries;
};

std::vector<Parameter> read_parameters(const Outline& source);
GroupUse read_group_use(const Outline& source);

// Whether the token is the `__shared__` of an array that is sized at launch.
bool is_dynamic_shared(const Outline& source, std::size_t i);

}  // namespace gpufuse::kernels
