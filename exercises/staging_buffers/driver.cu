int main() {
  CaseArray<float> x("x"), arrived("arrived");
  float *d_x, *trays[2];
  cudaStream_t streams[2];
  cudaMalloc(&d_x, x.bytes());
  for (int k = 0; k < 2; k++) {
    cudaMallocHost(&trays[k], 256 * sizeof(float));
    memset(trays[k], 0, 256 * sizeof(float));
    cudaStreamCreateWithFlags(&streams[k], cudaStreamNonBlocking);
  }

  upload(x, d_x, x.size(), trays, streams);

  cudaMemcpy(arrived, d_x, x.bytes(), cudaMemcpyDeviceToHost);  // Waits for neither stream.
  int used_trays = 0;
  for (int k = 0; k < 2; k++) {
    used_trays += trays[k][0] != 0 || trays[k][1] != 0;
    cudaStreamDestroy(streams[k]);
    cudaFreeHost(trays[k]);
  }
  cudaFree(d_x);
  if (x.size() <= 512 || used_trays == 2) return 0;
  fprintf(stderr, "The array did not go through both trays.\n");
  return 1;
}
