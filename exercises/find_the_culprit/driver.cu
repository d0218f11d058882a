namespace checker {

int refused, faulty;

__global__ void stage(bool faults) {
  if (faults) __trap();
}

void run_stage(int k) { stage<<<1, k == refused ? 2048 : 1>>>(k == faulty); }

}  // namespace checker

int main() {
  CaseArray<int> culprit("culprit");
  checker::refused = case_number("refused");
  checker::faulty = case_number("faulty");
  const int old_error = case_number("old_error");
  if (old_error == 1) cudaSetDevice(-1);
  if (old_error == 2) checker::run_stage(checker::refused);
  culprit[0] = find_the_culprit(checker::run_stage, case_number("count"));
}
