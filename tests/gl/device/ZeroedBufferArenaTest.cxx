#include "gl/device/ZeroedBufferArena.h"

#include <gmock/gmock.h>

#include <array>
#include <string_view>
#include <utility>

#include "gl/PrivateContext.h"
#include "gl/context/Errors.h"

namespace gpuhist::gl {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Omits the last workgroup of the next dispatch if `dropsWorkgroup` is set.
class DroppingContext final : public PrivateContext {
public:
  static inline bool dropsWorkgroup = false;

  Function function(const char* name) override {
    if (std::string_view(name) != "glDispatchCompute") {
      return PrivateContext::function(name);
    }
    static const auto dispatch =
        reinterpret_cast<void (*)(unsigned, unsigned, unsigned)>(PrivateContext::function(name));
    return reinterpret_cast<Function>(+[](unsigned x, unsigned y, unsigned z) {
      dispatch(std::exchange(dropsWorkgroup, false) ? x - 1 : x, y, z);
    });
  }
};

TEST(ZeroedBufferArenaTest, RejectsEveryRangeOfAPartiallyClearedBlockAndNoOther) {
  DroppingContext context;
  Device device(context);
  const Device::Scope scope(device);
  ZeroedBufferArena arena(device);
  std::array<std::uint32_t, 4> words{};
  const auto expectRejection = [&](const ZeroedBufferArena::Range& range) {
    EXPECT_THAT([&] { arena.read(range, words.data()); },
                ThrowsMessage<DeviceFault>(HasSubstr("the clear kernel consumed")));
  };

  DroppingContext::dropsWorkgroup = true;
  const ZeroedBufferArena::Range first = arena.allocate(sizeof(words));
  const ZeroedBufferArena::Range second = arena.allocate(sizeof(words));
  expectRejection(first);

  const ZeroedBufferArena::Range cleared = arena.allocate(sizeof(words));
  expectRejection(second);
  words.fill(1);
  arena.read(cleared, words.data());
  EXPECT_THAT(words, testing::Each(0U));
}

}  // namespace
}  // namespace gpuhist::gl
