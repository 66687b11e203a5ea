// A libcuda.so.1 that says it is from CUDA 11.4, which no toolkit of ours accepts.

// NOLINTBEGIN(readability-identifier-naming): the driver's names
extern "C" int cuInit(unsigned /*flags*/) { return 0; }

extern "C" int cuDriverGetVersion(int* version) {
  *version = 11040;
  return 0;
}
// NOLINTEND(readability-identifier-naming)
