// Streams whose work is being recorded into a graph, and what may not be done meanwhile.
#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "call.h"

namespace ck::cuda {

// From cudaStreamBeginCapture to cudaStreamEndCapture. Other streams join it through events.
struct Recording {
  cudaGraph_t graph;
  cudaStream_t origin;
  cudaStreamCaptureMode mode;
  Pc began_at;
  std::thread::id thread = std::this_thread::get_id();
  bool is_invalid = false, has_ended = false;
};

// A stream's or an event's place in a recording: the nodes that later work comes after.
struct Capture {
  explicit operator bool() const { return recording && !recording->has_ended; }

  std::shared_ptr<Recording> recording;
  std::vector<cudaGraphNode_t> after;
};

// A call that breaks a rule of capture fails, and spoils the recording.
cudaError_t fail_capture(const Call& call, Recording& recording, cudaError_t error,
                         const char* cause);

// Each fails the call if some recording forbids it. One that may wait for the device, as an
// allocation may, is allowed in relaxed mode.
cudaError_t check_may_wait(const Call& call);
cudaError_t check_may_wait_for_all(const Call& call);
cudaError_t check_may_use_default_stream(const Call& call);

// What cudaStreamWaitEvent does if either of the two is captured.
cudaError_t join_capture(const Call& call, cudaStream_t stream, const Capture& event);
// For a stream that is about to be destroyed.
void abandon_capture(cudaStream_t stream);

}  // namespace ck::cuda
