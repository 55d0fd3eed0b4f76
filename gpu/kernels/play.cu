// The kernels that search, for player.py.
#include "inspection.h"
#include "match.h"
#include "selfplay.h"

extern "C" int scratch_bytes() { return 2 * sizeof(Scratch); }
extern "C" int warps_per_multiprocessor() { return WARPS; }

EXPORT(play_games, Play)
EXPORT(play_match, Match)
EXPORT(inspect_sample, Inspection)
