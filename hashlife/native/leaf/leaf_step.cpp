#include "leaf/leaf_step.hpp"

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
  require(next.size() == kNeighbourhoods && !(next.front() && next.back()), "no such table");
  TruthTable lives;
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) {
    lives[cells] = next[cells];
    if (next[cells]) table_[cells / 256].rows[cells / 16 % 16] |= uint16_t(1 << cells % 16);
    is_linear_ &= lives[cells] == (lives[cells & (cells - 1)] != lives[cells & -cells]);
    const int count = std::popcount(cells);
    is_life_ &= lives[cells] == (count == 3 || (count == 4 && cells >> Circuit::kCentre & 1));
  }
  if (!is_life_) static_cast<Circuit&>(circuit_) = circuit_for(lives);
}

Rule::Rule(const std::string& identity, int states, StateFamily family, const std::string& next,
           uint32_t neighbourhood, std::vector<uint32_t> tree)
    : is_life_(false), is_linear_(false) {
  require(identity.size() == sizeof table_ && next.size() == kNeighbourhoods, "no such rule");
  require(states > 2 && states <= 256, "a rule has up to 256 states");
  std::memcpy(table_.data(), identity.data(), sizeof table_);
  table_[0].rows[0] |= 1, table_[1].rows[kLeafSide - 1] |= 0x8000;
  circuit_.cost = Circuit::kTablesCost, circuit_.states = states, circuit_.family = family;
  circuit_.neighbourhood = neighbourhood, circuit_.tree = std::move(tree);
  std::copy(next.begin(), next.end(), circuit_.lives);
  for (int state = 1; state < states; ++state)
    circuit_.next[0][state] = circuit_.next[1][state] = uint8_t((state + 1) % states);
  circuit_.next[1][0] = circuit_.next[1][1] = 1;
  if (family != StateFamily::kGenerations) return;
  TruthTable lives;
  for (uint32_t cells = 0; cells < kNeighbourhoods; ++cells) lives[cells] = next[cells];
  static_cast<Circuit&>(circuit_) = circuit_for(lives);
  circuit_.planes = 1 + int(std::bit_width(unsigned(states - 2)));
}

}  // namespace hashlife
