#include "capture.h"

#include <algorithm>
#include <set>
#include <utility>

#include "handles.h"

namespace ck::cuda {
namespace {

auto& recordings = *new std::vector<std::shared_ptr<Recording>>;  // that have not ended

template <class Forbids>
cudaError_t check_recordings(const Call& call, cudaError_t error, const char* cause,
                             Forbids forbids) {
  cudaError_t result = cudaSuccess;
  for (const auto& recording : recordings) {
    if (forbids(*recording)) result = fail_capture(call, *recording, error, cause);
  }
  return result;
}

bool has_blocking_stream(const Recording& recording) {
  bool found = false;
  stream_handles().for_each([&](const CUstream_st& stream) {
    found |= stream.capture.recording.get() == &recording && stream.order.blocking;
  });
  return found;
}

// Whether the stream that began the recording comes after every node.
bool is_joined(const Recording& recording) {
  std::vector<cudaGraphNode_t> pending = recording.origin->capture.after;
  std::set<cudaGraphNode_t> reached;
  while (!pending.empty()) {
    const cudaGraphNode_t node = pending.back();
    pending.pop_back();
    if (reached.insert(node).second) {
      pending.insert(pending.end(), node->after.begin(), node->after.end());
    }
  }
  return reached.size() == recording.graph->nodes.size();
}

void end_recording(std::shared_ptr<Recording> recording) {
  recording->has_ended = true;
  recordings.erase(std::find(recordings.begin(), recordings.end(), recording));
}

}  // namespace

cudaError_t fail_capture(const Call& call, Recording& recording, cudaError_t error,
                         const char* cause) {
  if (std::exchange(recording.is_invalid, true)) return call.fail_quietly(error);
  return call.fail(error, cause,
                   [&](Finding& finding) { finding.past("call", "host", recording.began_at); });
}

cudaError_t check_may_wait(const Call& call) {
  return check_recordings(call, cudaErrorStreamCaptureUnsupported, "call-during-capture",
                          [](const Recording& each) {
                            return each.mode == cudaStreamCaptureModeGlobal ||
                                   (each.mode != cudaStreamCaptureModeRelaxed &&
                                    each.thread == std::this_thread::get_id());
                          });
}

cudaError_t check_may_wait_for_all(const Call& call) {
  return check_recordings(call, cudaErrorStreamCaptureUnsupported, "call-during-capture",
                          [](const Recording&) { return true; });
}

cudaError_t check_may_use_default_stream(const Call& call) {
  return check_recordings(call, cudaErrorStreamCaptureImplicit, "default-stream-during-capture",
                          has_blocking_stream);
}

cudaError_t join_capture(const Call& call, cudaStream_t stream, const Capture& event) {
  Capture& capture = stream->capture;
  if (!event) {
    return fail_capture(call, *capture.recording, cudaErrorStreamCaptureIsolation,
                        "event-outside-capture");
  }
  if (capture && capture.recording != event.recording) {
    const cudaError_t error = fail_capture(call, *capture.recording, cudaErrorStreamCaptureMerge,
                                           "event-outside-capture");
    event.recording->is_invalid = true;
    return error;
  }
  if (&stream->order == &default_stream()) {
    return fail_capture(call, *event.recording, cudaErrorStreamCaptureImplicit,
                        "default-stream-during-capture");
  }
  if (!capture) capture = {event.recording, {}};
  capture.after.insert(capture.after.end(), event.after.begin(), event.after.end());
  return cudaSuccess;
}

void abandon_capture(cudaStream_t stream) {
  const Capture& capture = stream->capture;
  if (capture && capture.recording->origin == stream) end_recording(capture.recording);
}

}  // namespace ck::cuda

using namespace ck;
using namespace ck::cuda;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  CK_CALL;
  CK_TRY(find_stream(call, stream));
  if (&stream->order == &default_stream()) {
    return call.fail(cudaErrorStreamCaptureUnsupported, "capture-of-default-stream");
  }
  if (unsigned(mode) > cudaStreamCaptureModeRelaxed) return call.fail_value("mode", mode);
  if (stream->capture) return call.fail(cudaErrorIllegalState, "capture-begun-twice");
  recordings.emplace_back(new Recording{graph_handles().create(), stream, mode, call.pc});
  stream->capture = {recordings.back(), {}};
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  CK_CALL;
  CK_TRY(find_stream(call, stream));
  if (graph) call.give(graph, nullptr);
  if (!stream->capture) return call.fail(cudaErrorIllegalState, "capture-not-begun");
  Recording& recording = *stream->capture.recording;
  if (recording.origin != stream) {
    return fail_capture(call, recording, cudaErrorStreamCaptureUnmatched, "capture-not-begun");
  }
  end_recording(stream->capture.recording);
  if (recording.mode != cudaStreamCaptureModeRelaxed &&
      recording.thread != std::this_thread::get_id()) {
    return call.fail(cudaErrorStreamCaptureWrongThread);
  }
  if (recording.is_invalid) return call.fail_quietly(cudaErrorStreamCaptureInvalidated);
  if (!is_joined(recording)) {
    return fail_capture(call, recording, cudaErrorStreamCaptureUnjoined, "capture-not-joined");
  }
  return graph ? call.give(graph, recording.graph) : cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  CK_CALL;
  if (!status) return call.fail_null();
  CK_TRY(find_stream(call, stream));
  const auto blocks_default = [](const auto& each) { return has_blocking_stream(*each); };
  if (&stream->order == &default_stream() &&
      std::any_of(recordings.begin(), recordings.end(), blocks_default)) {
    return call.fail(cudaErrorStreamCaptureImplicit);
  }
  if (!stream->capture) return call.give(status, cudaStreamCaptureStatusNone);
  return call.give(status, stream->capture.recording->is_invalid
                               ? cudaStreamCaptureStatusInvalidated
                               : cudaStreamCaptureStatusActive);
}
