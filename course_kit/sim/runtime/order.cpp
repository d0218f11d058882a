#include "order.h"

#include "block.h"
#include "streams.h"

namespace ck {

bool ordered_by_streams(Tick tick) {
  return Access::stamp(tick) < host_live_from || current_clock().covers(*origin_of(tick).operation);
}

Apart how_far(const Buffer& buffer, Access access, bool was_a_write) {
  if (access.bits < *buffer.live_from) return Apart::kOrdered;
  if (access.bits < running.launch_from) {
    return ordered_by_streams(access.tick()) ? Apart::kOrdered : Apart::kStreams;
  }
  if (access.bits < running.launch_ordered_before) return Apart::kOrdered;
  const Block& block = *running.block;
  Apart apart = Apart::kBlocks;
  if (block.ran_at(access.bits)) {
    if (access.bits < running.barrier_from || access.thread() == running.rank)
      return Apart::kOrdered;
    if (ordered_by_warp(access, was_a_write)) return Apart::kOrdered;
    apart = (access.thread() ^ running.rank) < unsigned(warpSize) ? Apart::kLanes : Apart::kWarps;
  }
  return block.has_ties && ordered_by_fences(access, was_a_write) ? Apart::kOrdered : apart;
}

}  // namespace ck
