#pragma once

namespace mine {

/// From now on Ctrl-C and SIGTERM first remove the drafts of files being written. It must come before any thread
/// starts.
void remove_drafts_on_interrupt();

} // namespace mine
