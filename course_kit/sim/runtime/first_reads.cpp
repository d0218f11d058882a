#include "first_reads.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace ck {

void FirstRead::settle(Reached reached, bool has_echoes) {
  static constexpr const char* kNames[] = {"unknown", "nothing", "result", "output", "choice"};
  if (is_error) return;
  is_error = reached > Reached::kNothing;
  for (FirstRead* part : parts) part->settle(reached, has_echoes);
  if (!parts.empty()) return;
  Record record("followed");
  record.number("read", id).text("reached", kNames[static_cast<int>(reached)]);
  record.number("has_echoes", has_echoes);
}

FirstRead& first_read_at(const char* cause, Pc pc, Pc other, IfUnused if_unused) {
  // Never destroyed: leaks are judged at the very end.
  static auto& reads = *new std::map<std::tuple<Pc, Pc, const char*>, FirstRead>;
  const int id = reads.size();
  return reads.try_emplace({pc, other, cause}, FirstRead{id, if_unused}).first->second;
}

FirstRead& combination_of(const std::vector<FirstRead*>& reads) {
  static auto& combinations = *new std::map<std::vector<FirstRead*>, FirstRead>;
  if (reads.size() == 1) return *reads.front();
  std::vector<FirstRead*> parts;
  IfUnused strictest = IfUnused::kPadding;
  for (FirstRead* read : reads) {
    strictest = std::min(strictest, read->if_unused);
    if (read->parts.empty()) parts.push_back(read);
    parts.insert(parts.end(), read->parts.begin(), read->parts.end());
  }
  std::sort(parts.begin(), parts.end(), [](auto* a, auto* b) { return a->id < b->id; });
  parts.erase(std::unique(parts.begin(), parts.end()), parts.end());
  FirstRead& combination = combinations.try_emplace(parts, FirstRead{-1, strictest}).first->second;
  combination.parts = parts;
  return combination;
}

}  // namespace ck
