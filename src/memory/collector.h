// Running R's collector, which cannot see the bytes that arrays hold on the device or have spilled.
#pragma once

namespace gpufuse {

// Runs the collector now. A pause follows in proportion to the time that it took, during which
// collections that can wait are not due.
void collect_garbage(bool full);
bool collection_is_due();
// A light collection starts a new, short pause. This makes full ones wait out the present pause.
void postpone_full_collections();
bool full_collection_is_due();

// R forbids a collection inside an ALTREP callback. A loop that only hands lazy arrays to other
// code allocates nowhere else, so the collection is made up for when the next array is built.
void owe_collection();
void collect_if_owed();

}  // namespace gpufuse
