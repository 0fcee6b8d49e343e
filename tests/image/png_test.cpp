#include "image/png.hpp"

#include <random>

#include "tests/base/support.hpp"

namespace omnishadow {
namespace {

TEST(Png, RoundTripsAnyPixels) {
  std::mt19937 random(2);
  for (const int channels : {1, 3, 4}) {
    Image image = Image::filled(37, 11, channels);
    for (std::uint8_t& byte : image.bytes) byte = random();
    EXPECT_EQ(decode_image(encode_png(image), channels, "noise"), image);
  }
}

TEST(Png, EveryKindReadsAsTheSameGreys) {
  for (const std::string kind : {"grey2", "grey16", "grey-alpha", "palette", "rgba16"}) {
    EXPECT_EQ(read_image(OMNISHADOW_SOURCE_DIR "/tests/image/samples/" + kind + ".png", 1),
              (Image{3, 1, 1, {0, 85, 255}}))
        << kind;
  }
}

TEST(Png, EqualChannelsKeepTheirValue) {
  Image ramp = Image::filled(256, 1, 3);
  for (std::size_t i = 0; i < ramp.bytes.size(); ++i) ramp.bytes[i] = i / 3;
  const Image grey = decode_image(encode_png(ramp), 1, "ramp");
  for (int x = 0; x < 256; ++x) ASSERT_EQ(grey.at(x, 0), x);
}

TEST(Png, RefusesWhatItCannotRead) {
  const std::string png = encode_png(Image::filled(64, 64));
  EXPECT_TRUE(refuses([] { decode_image("", 1, "a.png"); }, "a.png: not a PNG or JPEG"));
  EXPECT_TRUE(refuses([&] { decode_image(png.substr(0, 50), 1, "a.png"); }, "a.png: the image is damaged"));
  std::string wide = png;
  wide[18] = 0x40;  // The width's second lowest byte.
  EXPECT_TRUE(refuses([&] { decode_image(wide, 1, "a.png"); }, "16448x64, past the limit of 8192"));
}

TEST(Jpeg, KeepsAGradient) {
  Image image = Image::filled(64, 48, 3, 100);
  for (int i = 0; i < 64 * 48; ++i) image.at(i % 64, i / 64) = 3 * (i % 64);
  const Image decoded = decode_image(encode_jpeg(image), 3, "preview");
  ASSERT_EQ(decoded.bytes.size(), image.bytes.size());
  for (std::size_t i = 0; i < image.bytes.size(); ++i) ASSERT_NEAR(decoded.bytes[i], image.bytes[i], 8);
}

}  // namespace
}  // namespace omnishadow
