// R forbids a collection inside an ALTREP callback. A loop that only hands lazy arrays to other
// code allocates nowhere else, so the collection is made up for when the next array is built.
#pragma once

namespace gpufuse {

void owe_collection();
void collect_if_owed();

}  // namespace gpufuse
