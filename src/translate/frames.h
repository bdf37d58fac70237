// Data frames: lists whose Layout is that of a matrix, with the columns' names in `names`.
#pragma once

#include "translate/lists.h"

namespace gpufuse::translate {

// Refuses a class of data frame whose subscripts may have another meaning.
void check_plain_frame(Code& code, const Value& frame);
// frame[rows, ]
Value frame_rows(Code& code, const Value& frame, const ValuePtr& rows);
// frame[j] or frame[i, j]
Value frame_part(Call& call, const Value& frame, const std::vector<ValuePtr>& subscripts);
// A value as a column of so many rows.
Value as_frame_column(Code& code, const Value& value, const Extent& rows);
// Adds rows of NA.
Value lengthened_frame(Code& code, const Value& frame, const Extent& rows);
// A column for rbind(), which is empty on the paths where the frame is NULL or has no columns.
Value column_to_bind(Code& code, const Value& frame, Index j);

}  // namespace gpufuse::translate
