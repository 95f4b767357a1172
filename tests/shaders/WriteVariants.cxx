// Writes a complete shader for each kernel and preprocessor switch, as input for glslangValidator.

#include <fstream>
#include <string>
#include <vector>

#include "gl/kernel/KernelSource.h"
#include "support/ShaderVariants.h"

int main(int argc, char** argv) {
  using namespace gpuhist::gl;
  if (argc != 2) {
    return 2;
  }
  const std::vector<KernelVariant> variants = gpuhist::test::listShaderVariants();
  bool written = true;
  for (std::size_t i = 0; i < variants.size(); ++i) {
    std::ofstream file(std::string(argv[1]) + "/" + std::to_string(i) + ".comp");
    written = written && file << makeProgramSource(variants[i], DeviceLimits{}).assemble();
  }
  return written ? 0 : 1;
}
