#include "backend/capabilities.h"

#include "backend/error.h"

namespace gpufuse {

Capabilities capabilities_of(Dialect dialect, int architecture) {
  Capabilities can{dialect};
  can.warp_exchanges = architecture >= 30;
  can.many_registers = architecture >= 50;
  can.forward_progress = architecture >= 70;
  can.warp_reductions = can.async_copies = architecture >= 80;
  can.matrix_rows = architecture >= 90 ? 16 : architecture >= 80 ? 8 : 0;
  can.fast_doubles = architecture == 80 || architecture == 90 || architecture == 100;
  // NVIDIA's OpenCL reports 256 for kernels that it will run with 1,024.
  can.understates_group_size = dialect == Dialect::opencl && architecture > 0;
  if (dialect == Dialect::cuda) {
    // On an H100 our kernel is a tenth faster than cuBLAS's syrk.
    can.library_wins =
        architecture == 90 ? LibraryWins::unless_symmetric_doubles : LibraryWins::always;
  } else if (can.matrix_rows > 0) {
    // CLBlast does not use matrix instructions.
    can.library_wins = LibraryWins::never;
  }
  return can;
}

std::string kernel_macros(const Capabilities& capabilities) {
  const auto macro = [](const char* name, int value) {
    return value == 0 ? "" : text("#define ", name, " ", value, "\n");
  };
  return macro("GF_WARP_EXCHANGES", capabilities.warp_exchanges) +
         macro("GF_WARP_REDUCTIONS", capabilities.warp_reductions) +
         macro("GF_MATRIX_ROWS", capabilities.matrix_rows);
}

}  // namespace gpufuse
