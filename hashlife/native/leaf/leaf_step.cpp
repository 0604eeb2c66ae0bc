#include "leaf/leaf_step.hpp"

#include <stdexcept>

namespace hashlife {

std::vector<const VectorPath*> usable_paths() {
  std::vector<const VectorPath*> paths;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
    paths.push_back(&kAvx512Path);
  if (__builtin_cpu_supports("avx2")) paths.push_back(&kAvx2Path);
#endif
  paths.push_back(&kPortablePath);
  return paths;
}

Rule::Rule(const std::string& next) {
  if (next.size() != kNeighbourhoods || next[0])
    throw std::invalid_argument("a rule has 512 entries, and the first is dead");
  TruthTable lives;
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
    lives[cells] = next[cells];
    if (next[cells]) table_[cells / 256].rows[cells / 16 % 16] |= uint16_t(1 << cells % 16);
    is_linear_ &= lives[cells] == (lives[cells & (cells - 1)] != lives[cells & -cells]);
    const int count = std::popcount(cells);
    is_life_ &= lives[cells] == (count == 3 || (count == 4 && cells >> Circuit::kCentre & 1));
  }
  if (!is_life_) circuit_ = circuit_for(lives);
}

}  // namespace hashlife
