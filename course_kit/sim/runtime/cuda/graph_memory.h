// A graph runs long after it was made, when the host memory that it names may be gone.
#pragma once

#include <initializer_list>

#include "handles.h"

namespace ck::cuda {

struct HostUse {
  const void* pointer;
  const char* action;
};

// `work`, made to report instead if any of these that is pageable memory has not lasted.
Work while_host_memory_lasts(const Call& call, Work work, std::initializer_list<HostUse> uses);

// The line of the cudaGraphLaunch that is running.
extern Pc graph_launched_at;

}  // namespace ck::cuda
